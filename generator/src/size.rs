//! Amounts of memory, as people write them.

use std::fmt;
use std::str::FromStr;

const UNITS: [char; 6] = ['K', 'M', 'G', 'T', 'P', 'E'];

/// A number of bytes. It parses from `512M` or `1.5G`, in powers of 1,024, and prints as `1.5 GiB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(pub u64);

impl Size {
    /// So many mebibytes.
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// The shortest text that parses to this size: `256M`.
    pub fn exact(self) -> String {
        let steps = (self.0.trailing_zeros() / 10).min(UNITS.len() as u32);
        match steps {
            _ if self.0 == 0 => "0B".to_owned(),
            0 => format!("{}B", self.0),
            _ => format!("{}{}", self.0 >> (10 * steps), UNITS[steps as usize - 1]),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.0.max(1).ilog2() / 10;
        if steps == 0 {
            return write!(f, "{} B", self.0);
        }
        let amount = self.0 as f64 / (1u64 << (10 * steps)) as f64;
        let decimals = usize::from(amount < 100.0);
        let more = if self.0 == u64::MAX { "over " } else { "" };
        write!(f, "{more}{amount:.decimals$} {}iB", UNITS[steps as usize - 1])
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let not_a_size = || "expected a size such as 512M or 2G".to_owned();
        let amount: f64 = text[..digits].parse().map_err(|_| not_a_size())?;
        let steps = match text[digits..].trim_start().to_ascii_uppercase().as_bytes() {
            [] => return Err(format!("a size needs its unit: write {text}M or {text}G")),
            [b'B'] => 0,
            [unit] | [unit, b'B'] | [unit, b'I', b'B'] => {
                1 + UNITS.iter().position(|&u| u == char::from(*unit)).ok_or_else(not_a_size)?
            }
            _ => return Err(not_a_size()),
        };
        let bytes = amount * (1u64 << (10 * steps)) as f64;
        if bytes >= u64::MAX as f64 {
            return Err("that size is beyond any machine".to_owned());
        }
        Ok(Self(bytes as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_parse_in_powers_of_1024() {
        for (text, bytes) in [("512M", 512 << 20), ("1.5g", 3 << 29), ("2 GiB", 2 << 30), ("7B", 7)]
        {
            assert_eq!(text.parse(), Ok(Size(bytes)));
            assert_eq!(Size(bytes).exact().parse(), Ok(Size(bytes)));
        }
    }

    #[test]
    fn what_is_no_size_is_refused() {
        for text in ["512", "", "M", "-1G", "1X", "1.2.3M", "1e3M", "99999999E"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_print_rounded() {
        assert_eq!(Size(735_471).to_string(), "718 KiB");
        assert_eq!(Size(3 << 29).to_string(), "1.5 GiB");
        assert_eq!(Size(0).to_string(), "0 B");
    }
}
