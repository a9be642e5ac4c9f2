//! Secrets that are `otpauth://` addresses, which stand for the code that an authenticator app would show.

use std::time::{Duration, SystemTime};

use totp_rs::{Builder, Secret, Totp};
use url::Url;

/// A code that ends sooner than this may be refused by the time that its form is sent, so the next is waited for.
const LEAST_LIFE: Duration = Duration::from_secs(3);
/// In bytes. The shortest seeds that sites give out have 80 bits; a shorter one was cut when it was copied.
const SHORTEST_SEED: usize = 10;

/// What makes one-time codes.
pub struct Authenticator {
    totp: Totp,
    /// The seed as the address has it.
    written: String,
}

impl Authenticator {
    /// `None` if the value is no such address. An error says what is wrong with one, and quotes nothing of it.
    pub fn read(value: &str) -> Option<Result<Self, &'static str>> {
        let value = value.trim();
        value.get(..8).filter(|scheme| scheme.eq_ignore_ascii_case("otpauth:")).map(|_| Self::parse(value))
    }

    /// The crate's own reader refuses addresses that apps take, such as one whose seed is in lower case or padded.
    fn parse(address: &str) -> Result<Self, &'static str> {
        let url = Url::parse(address).map_err(|_| "it cannot be read")?;
        if !url.host_str().is_some_and(|kind| kind.eq_ignore_ascii_case("totp")) {
            return Err("only codes that go by the time (totp) can be made");
        }
        let parameter = |wanted: &str| {
            url.query_pairs().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.into_owned())
        };
        let written = parameter("secret").ok_or("it has no seed")?;
        let seed = written.replace([' ', '-', '='], "").to_ascii_uppercase();
        let seed = Secret::try_from_base32(seed).map_err(|_| "its seed is not in base 32")?;
        if seed.as_bytes().len() < SHORTEST_SEED {
            return Err("its seed is too short");
        }
        let mut builder = Builder::new().with_secret(seed);
        if let Some(name) = parameter("algorithm") {
            builder = builder.with_algorithm(name.parse().map_err(|_| "its algorithm is not SHA1, SHA256 or SHA512")?);
        }
        if let Some(digits) = parameter("digits") {
            let digits = digits.parse().ok().filter(|digits| (6..=8).contains(digits));
            builder = builder.with_digits(digits.ok_or("its digits are not 6, 7 or 8")?);
        }
        if let Some(period) = parameter("period") {
            let seconds = period.parse::<u32>().ok().filter(|&seconds| seconds > 0);
            builder = builder.with_step_duration(seconds.ok_or("its period is not a number of seconds")?.into());
        }
        // RFC 4226 asks for a longer seed than many sites give.
        Ok(Self { totp: builder.build_noncompliant(), written })
    }

    /// The seed as it was given, and as the pages that set up a second factor print it.
    pub(crate) fn seed_spellings(&self) -> Vec<String> {
        let plain = self.totp.secret().to_base32();
        let groups: Vec<_> = plain.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        let grouped = groups.join(" ");
        let mut all = vec![self.written.clone(), plain.to_lowercase(), plain, grouped.to_lowercase(), grouped];
        all.sort();
        all.dedup();
        all
    }

    /// The code of this moment.
    pub(crate) fn code(&self) -> String {
        self.code_at(now())
    }

    /// A code that will last long enough to be used.
    pub(crate) async fn fresh_code(&self) -> String {
        let now = now();
        let wait = self.wait_at(now);
        tokio::time::sleep(wait).await;
        self.code_at(now + wait)
    }

    fn code_at(&self, time: Duration) -> String {
        self.totp.generate(time.as_secs()).to_string()
    }

    fn wait_at(&self, time: Duration) -> Duration {
        let life = Duration::from_secs(self.totp.next_step(time.as_secs())).saturating_sub(time);
        if life < LEAST_LIFE { life } else { Duration::ZERO }
    }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed of the test vectors in RFC 6238.
    const SEED: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    fn with(parameters: &str) -> Result<Authenticator, &'static str> {
        Authenticator::read(&format!("otpauth://totp/Shop:ann?issuer=Other&{parameters}")).unwrap()
    }

    #[test]
    fn codes_are_those_of_the_standard() {
        let code = |parameters: String, seconds| with(&parameters).unwrap().code_at(Duration::from_secs(seconds));
        assert_eq!(code(format!("secret={SEED}&digits=8"), 59), "94287082");
        assert_eq!(code(format!("secret={}", SEED.to_lowercase()), 1_111_111_109), "081804");
        assert_eq!(code(format!("secret={SEED}&period=60"), 119), "287082");
        assert_eq!(code(format!("secret={SEED}GEZDGNBVGY3TQOJQGEZA====&algorithm=sha256&digits=8"), 59), "46119246");
    }

    #[test]
    fn a_code_that_is_about_to_end_is_not_used() {
        let wait = |millis| with(&format!("secret={SEED}")).unwrap().wait_at(Duration::from_millis(millis)).as_millis();
        assert_eq!([wait(30_000), wait(57_000), wait(58_500)], [0, 0, 1500]);
    }

    #[test]
    fn a_malformed_address_is_an_error_and_other_values_are_none() {
        for (parameters, fault) in [
            ("x=1".to_owned(), "no seed"),
            ("secret=0189!".to_owned(), "base 32"),
            ("secret=GEZD".to_owned(), "too short"),
            (format!("secret={SEED}&digits=12"), "digits"),
            (format!("secret={SEED}&period=0"), "period"),
            (format!("secret={SEED}&algorithm=MD5"), "algorithm"),
        ] {
            assert!(with(&parameters).err().unwrap().contains(fault), "{parameters}");
        }
        assert!(Authenticator::read(&format!("otpauth://hotp/a?secret={SEED}")).unwrap().is_err());
        assert!(Authenticator::read("otpauth").is_none() && Authenticator::read("pässwörter").is_none());
    }
}
