//! Lists of numbers as compact text, for the files of an index.

/// Writes a number as characters that JSON needn't escape: 93 to 124 are its low digits in base 32, and 35 to 90 end it.
pub fn pack(mut number: u32, out: &mut String) {
    while number >= 56 {
        out.push((93 + (number % 32) as u8).into());
        number /= 32;
    }
    out.push((35 + number as u8).into());
}

/// `None` for text that `pack` didn't write.
pub fn unpack(text: &str) -> Option<Vec<u32>> {
    let (mut numbers, mut value, mut unit) = (Vec::with_capacity(text.len()), 0u32, 1u32);
    for byte in text.bytes() {
        match byte {
            93..=124 => {
                (value, unit) = (
                    value.checked_add(u32::from(byte - 93).checked_mul(unit)?)?,
                    unit.checked_mul(32)?,
                )
            }
            35..=90 => {
                numbers.push(value.checked_add(u32::from(byte - 35).checked_mul(unit)?)?);
                (value, unit) = (0, 1);
            }
            _ => return None,
        }
    }
    (unit == 1).then_some(numbers)
}

/// A record's sentences are numbered, modulo this. A posting lists up to three of them as the digits, each one
/// higher, of a number in base `SENTENCES + 1`. A term with more has 0, which stands for everywhere.
pub const SENTENCES: u32 = 30;

/// The sentences of a posting, as bits.
pub fn sentence_bits(sentences: u32) -> u32 {
    let digits = std::iter::successors(Some(sentences), |rest| Some(rest / (SENTENCES + 1)))
        .take_while(|rest| *rest > 0);
    if sentences == 0 {
        u32::MAX
    } else {
        digits.fold(0, |bits, rest| bits | 1 << (rest % (SENTENCES + 1)))
    }
}
