//! The sites that secrets are bound to, and the checks of secrets that need all the settings.

use pith_browser::policy::Pattern;
use pith_session::Authenticator;

use super::Settings;
use super::given::{Given, Read};

const FORM: &str = "expected 'NAME=shop.example;OTHER=a.example,*.b.example'";

/// Reads `NAME=host,host;NAME=host`, or an object of lists. A name that is repeated gets all its sites.
pub fn origins(given: &Given) -> Read<Vec<(String, Vec<Pattern>)>> {
    let mut written: Vec<(String, Vec<String>)> = Vec::new();
    if let Some(object) = given.value.as_object() {
        for name in object.keys() {
            written.push((name.clone(), given.field(name).list()?));
        }
    } else {
        for item in given.list()? {
            match item.split_once('=') {
                Some((name, site)) => written.push((name.trim().into(), vec![site.trim().into()])),
                None => written.last_mut().ok_or(FORM)?.1.push(item),
            }
        }
    }
    let mut bound: Vec<(String, Vec<Pattern>)> = Vec::new();
    for (name, sites) in written {
        if name.is_empty() || sites.is_empty() || sites.iter().any(String::is_empty) {
            return Err(FORM.into());
        }
        let sites = sites.iter().map(|text| site(text)).collect::<Read<Vec<_>>>()?;
        match bound.iter_mut().find(|(earlier, _)| *earlier == name) {
            Some((_, earlier)) => earlier.extend(sites),
            None => bound.push((name, sites)),
        }
    }
    Ok(bound)
}

fn site(text: &str) -> Read<Pattern> {
    let pattern = text.parse::<Pattern>().map_err(|error| error.to_string())?;
    if !pattern.path.is_empty() {
        return Err(format!("{text:?} has a path; a secret is bound to a whole site, so leave that out"));
    }
    Ok(pattern)
}

/// A misspelt name would leave its secret free to go anywhere, and a malformed address would fail only at the sign-in.
pub fn check(settings: &Settings) -> Read<()> {
    let names = || settings.secrets.iter().map(|(name, _)| name.as_str());
    if let Some((name, _)) = settings.secret_origins.iter().find(|(name, _)| names().all(|known| known != name)) {
        let near = super::did_you_mean(name, names());
        return Err(format!("--secret-origins names {name}, but --secrets gives no value of that name{near}"));
    }
    for (name, value) in &settings.secrets {
        if let Some(Err(fault)) = Authenticator::read(value) {
            return Err(format!(
                "The secret {name} is an otpauth address, but {fault}. Write it as otpauth://totp/NAME?secret=SEED"
            ));
        }
    }
    Ok(())
}
