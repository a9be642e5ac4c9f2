//! A value as a flag, a variable or the config file gave it, and the ways to read it.

use std::path::PathBuf;
use std::time::Duration;

use pith_browser::policy::Pattern;
use serde_json::Value;

/// Stands for "no limit", and is short enough to add to any clock.
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);
/// The longest side of a viewport.
const MAX_SIDE: u32 = 16_384;

/// A value, or why it cannot be used.
pub type Read<T> = Result<T, String>;

/// One value of one setting.
pub struct Given {
    /// Text from a flag or a variable; a list from a repeated flag; any JSON from the config file.
    pub value: Value,
    /// The folder that a relative path starts from.
    pub base: PathBuf,
}

impl Given {
    fn with(&self, value: Value) -> Self {
        Self { value, base: self.base.clone() }
    }

    /// A member of an object.
    pub fn field(&self, key: &str) -> Self {
        self.with(self.value[key].clone())
    }

    /// Each member of a list, or the one value.
    pub fn items(&self) -> Vec<Self> {
        match &self.value {
            Value::Array(items) => items.iter().map(|item| self.with(item.clone())).collect(),
            value => vec![self.with(value.clone())],
        }
    }

    pub fn text(&self) -> Read<String> {
        match &self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) | Value::Bool(_) => Ok(self.value.to_string()),
            _ => Err("expected text".into()),
        }
    }

    pub fn on(&self) -> Read<bool> {
        match self.text().unwrap_or_default().trim().to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" | "t" | "y" => Ok(true),
            "false" | "0" | "no" | "off" | "f" | "n" => Ok(false),
            _ => Err("expected true or false".into()),
        }
    }

    /// A number within `least..=most`.
    pub fn real(&self, least: f64, most: f64) -> Read<f64> {
        let number = self.text().ok().and_then(|text| text.trim().parse().ok());
        number.filter(|n| (least..=most).contains(n)).ok_or(format!("expected a number from {least} to {most}"))
    }

    /// A whole number of at least `least`.
    pub fn number<T: TryFrom<u64>>(&self, least: u64) -> Read<T> {
        let number = self.real(least as f64, f64::MAX).ok().filter(|number| number.fract() == 0.0);
        let number = number.ok_or(format!("expected a whole number, {least} or more"))?;
        T::try_from(number as u64).map_err(|_| "the number is too large".into())
    }

    pub fn millis(&self) -> Read<Duration> {
        let millis = self.real(0.0, f64::MAX).map_err(|_| "expected a number of milliseconds, such as 5000")?;
        Ok(Duration::from_millis(millis as u64).min(FOREVER))
    }

    /// Milliseconds, where 0 is no limit.
    pub fn timeout(&self) -> Read<Duration> {
        self.millis().map(|time| if time.is_zero() { FOREVER } else { time })
    }

    /// An absolute path. `~` is the home folder, as no shell reads a client's config.
    pub fn path(&self) -> Read<PathBuf> {
        let path = PathBuf::from(self.text()?);
        match (path.strip_prefix("~"), dirs::home_dir()) {
            _ if path.as_os_str().is_empty() => Err("expected a path".into()),
            (Ok(rest), Some(home)) => Ok(home.join(rest)),
            _ => Ok(self.base.join(path).components().collect()),
        }
    }

    /// Words separated by commas, semicolons or line ends, or given as a list.
    pub fn list(&self) -> Read<Vec<String>> {
        let words = self.texts()?.join(",");
        Ok(words.split([',', ';', '\n']).map(str::trim).filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    /// A list whose members are kept whole.
    pub fn texts(&self) -> Read<Vec<String>> {
        self.items().iter().map(Self::text).collect()
    }

    pub fn origins(&self) -> Read<Vec<Pattern>> {
        self.list()?.iter().map(|origin| origin.parse::<Pattern>().map_err(|error| error.to_string())).collect()
    }

    /// An object, or lines of `Name: value`.
    pub fn pairs(&self) -> Read<Vec<(String, String)>> {
        if let Value::Object(object) = &self.value {
            return object.keys().map(|key| Ok((key.clone(), self.field(key).text()?))).collect();
        }
        let pair = |line: &str| line.split_once(':').map(|(name, value)| (name.trim().into(), value.trim().into()));
        self.texts()?.join("\n").lines().map(|line| pair(line).ok_or("expected \"Name: value\"".into())).collect()
    }

    /// The meaning of one of several words.
    pub fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Read<T> {
        choose(&self.text()?, choices)
    }

    /// One of several words.
    pub fn word(&self, words: &[&str]) -> Read<String> {
        self.choice(&words.iter().map(|&word| (word, word.to_owned())).collect::<Vec<_>>())
    }

    /// An address with one of these schemes.
    pub fn url(&self, schemes: &[&str]) -> Read<url::Url> {
        let text = self.text()?;
        let text = if text.contains("://") { text } else { format!("http://{}", text.trim()) };
        let url = url::Url::parse(&text).ok().filter(|url| url.has_host() && schemes.contains(&url.scheme()));
        url.ok_or(format!("expected an address that starts with {}://", schemes.join("://, ")))
    }

    /// `1280x720`, or an object with `width` and `height`.
    pub fn size(&self) -> Read<(u32, u32)> {
        if self.value.is_object() {
            return Ok((self.field("width").side()?, self.field("height").side()?));
        }
        size(&self.text()?)
    }

    /// One side of a viewport.
    pub fn side(&self) -> Read<u32> {
        self.real(1.0, MAX_SIDE.into()).map(|side| side as u32)
    }
}

/// The meaning of one of several words, in any case.
pub fn choose<T: Clone>(word: &str, choices: &[(&str, T)]) -> Read<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, meaning)| meaning.clone()).ok_or_else(|| {
        format!("{word:?} is not one of {}", choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "))
    })
}

/// Reads `1280x720`.
pub fn size(text: &str) -> Read<(u32, u32)> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or(format!("expected a size such as 1280x720, at most {MAX_SIDE} a side"))
}
