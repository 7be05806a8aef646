//! The text of a setting's value.

use std::str::FromStr;

use crate::{Frame, Partition, TileSize};

pub(super) trait Value: Sized {
    /// The error is what the text should have been.
    fn parse(text: &str) -> Result<Self, &'static str>;

    /// Text that parses to exactly this value.
    fn show(self) -> String;
}

impl Value for f32 {
    fn parse(text: &str) -> Result<Self, &'static str> {
        text.parse().map_err(|_| "a number, with a point before any decimals")
    }

    fn show(self) -> String {
        self.to_string()
    }
}

impl Value for u64 {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let whole = |number: f64| {
            (number.fract() == 0.0 && (0.0..=Self::MAX as f64).contains(&number))
                .then_some(number as Self)
        };
        text.parse()
            .ok()
            .or_else(|| text.parse().ok().and_then(whole))
            .ok_or("a whole number, 0 or more")
    }

    fn show(self) -> String {
        self.to_string()
    }
}

impl Value for u32 {
    fn parse(text: &str) -> Result<Self, &'static str> {
        u64::parse(text)?.try_into().map_err(|_| "a whole number under 2^32")
    }

    fn show(self) -> String {
        self.to_string()
    }
}

impl Value for TileSize {
    fn parse(text: &str) -> Result<Self, &'static str> {
        match u32::parse(text) {
            Ok(0) => Ok(Self::Single),
            Ok(cells) => Ok(Self::Cells(cells)),
            Err(_) if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            Err(_) => Err("a number of cells, 0 for one tile, or auto"),
        }
    }

    fn show(self) -> String {
        match self {
            Self::Single => "0".into(),
            Self::Cells(cells) => cells.to_string(),
            _ => "auto".into(),
        }
    }
}

/// A value that is one of a few words.
macro_rules! words {
    ($type:ty, $wanted:literal, $($word:literal => $value:expr),*) => {
        impl Value for $type {
            fn parse(text: &str) -> Result<Self, &'static str> {
                match text.to_ascii_lowercase().replace('_', "-").as_str() {
                    $($word => Ok($value),)*
                    _ => Err($wanted),
                }
            }

            fn show(self) -> String {
                [$(($word, $value)),*].iter().filter(|(_, value)| *value == self).map(|(word, _)| *word).collect()
            }
        }
    };
}

words!(bool, "true or false", "true" => true, "false" => false);
words!(Partition, "watershed, monotone or layers", "watershed" => Self::Watershed, "monotone" => Self::Monotone, "layers" => Self::Layers);
words!(Frame, "y-up, z-up, unreal, unreal-nav, unity, mangos or ffxi", "y-up" => Self::YUp, "z-up" => Self::ZUp, "unreal" => Self::Unreal, "unreal-nav" => Self::UnrealNav, "unity" => Self::Unity, "mangos" => Self::Mangos, "ffxi" => Self::Ffxi);

/// Exactly `N` numbers with commas between them.
pub(super) fn list<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    text.split(',')
        .map(|number| number.trim().parse().ok())
        .collect::<Option<Vec<T>>>()?
        .try_into()
        .ok()
}

/// `NAME=VALUE`. The name may hold an equals sign too.
pub(super) fn named(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('=').map(|(name, value)| (name.trim(), value.trim()))
}
