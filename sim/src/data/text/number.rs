//! Reads numbers. A whole number may be written as a float, and a float as a whole number.

use std::str::FromStr;

/// The most decimal digits that always fit an `i128`.
const MAX_INTEGER_DIGITS: i64 = 38;

const INTEGER_SUFFIXES: [&str; 10] = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];
const FLOAT_SUFFIXES: [&str; 2] = ["f32", "f64"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BadNumber {
    Malformed,
    NotFinite,
    TooLarge,
    Fractional,
}

/// Parses a finite float. It rounds once, straight to the target type.
pub(super) fn parse_float<F: FromStr + Into<f64> + Copy>(written: &str) -> Result<F, BadNumber> {
    let value: F = decimal(written)?.parse().or(Err(BadNumber::Malformed))?;
    if value.into().is_finite() { Ok(value) } else { Err(BadNumber::TooLarge) }
}

/// Parses a whole number from its digits, because a float cannot hold every 64-bit seed.
pub(super) fn parse_integer(written: &str) -> Result<i128, BadNumber> {
    let text = decimal(written)?;
    text.parse::<f64>().or(Err(BadNumber::Malformed))?;
    let unsigned = text.trim_start_matches(['+', '-']);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    let saturated = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let trailing_zeros = digits.len() - digits.trim_end_matches('0').len();
    let power = i64::from(exponent.parse().unwrap_or(saturated)) + trailing_zeros as i64 - fraction.len() as i64;
    if power < 0 {
        return Err(BadNumber::Fractional);
    }
    if power + significant.len() as i64 > MAX_INTEGER_DIGITS {
        return Err(BadNumber::TooLarge);
    }
    let magnitude: i128 = significant.parse().or(Err(BadNumber::Malformed))?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Ok(sign * magnitude * 10_i128.pow(power as u32))
}

pub(super) fn names_a_non_finite(written: &str) -> bool {
    let word = written.trim_start_matches(['+', '-']);
    let mut names = ["nan", "inf", "infinity"].into_iter();
    names.any(|name| word.eq_ignore_ascii_case(name))
}

/// Returns the number in base ten, without underscores or the suffix of a type.
fn decimal(written: &str) -> Result<String, BadNumber> {
    if names_a_non_finite(written) {
        return Err(BadNumber::NotFinite);
    }
    if written.starts_with("b'") {
        return ron::from_str(written).map(|byte: u8| byte.to_string()).or(Err(BadNumber::Malformed));
    }
    // In hexadecimal, `f32` is three more digits.
    let float_suffixes = if written.contains("0x") { &[][..] } else { &FLOAT_SUFFIXES };
    let digits = INTEGER_SUFFIXES.iter().chain(float_suffixes).find_map(|suffix| written.strip_suffix(suffix));
    let text = digits.unwrap_or(written).replace('_', "");
    let unsigned = text.trim_start_matches(['+', '-']);
    if names_a_non_finite(unsigned) {
        return Err(BadNumber::Malformed);
    }
    let radix = match unsigned.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => return Ok(text),
    };
    let magnitude = u128::from_str_radix(&unsigned[2..], radix).or(Err(BadNumber::Malformed))?;
    let sign = &text[..text.len() - unsigned.len()];
    Ok(format!("{sign}{magnitude}"))
}
