//! Lists of numbers as compact text, for the files of an index.

/// Writes a number as characters that JSON needn't escape: 93 to 124 are its low digits in base 32,
/// and 35 to 90 end it.
#[inline]
pub fn pack(mut number: u32, out: &mut String) {
    while number >= 56 {
        out.push((93 + (number % 32) as u8).into());
        number /= 32;
    }
    out.push((35 + number as u8).into());
}

/// Numbers in ascending order, as the gaps between them.
pub fn packed_gaps(numbers: &[u32]) -> String {
    let mut packed = String::new();
    let mut previous = 0;
    for &number in numbers {
        pack(number - previous, &mut packed);
        previous = number;
    }
    packed
}

/// `None` for text that `pack` didn't write.
pub fn unpack(text: &str) -> Option<Vec<u32>> {
    let mut numbers = Vec::with_capacity(text.len());
    let mut value = 0u32;
    let mut unit = 1u32;
    for byte in text.bytes() {
        match byte {
            93..=124 => {
                value = value.checked_add(u32::from(byte - 93).checked_mul(unit)?)?;
                unit = unit.checked_mul(32)?;
            }
            35..=90 => {
                numbers.push(value.checked_add(u32::from(byte - 35).checked_mul(unit)?)?);
                value = 0;
                unit = 1;
            }
            _ => return None,
        }
    }
    let is_complete = unit == 1;
    is_complete.then_some(numbers)
}

/// A record's sentences are numbered, modulo this. A posting lists up to three of them as the
/// digits, each one higher, of a number in base `SENTENCES + 1`. A term with more has 0, which
/// stands for everywhere.
pub const SENTENCES: u32 = 30;

/// The sentences of a posting, from bits.
#[inline]
pub fn sentence_digits(mut bits: u32) -> u16 {
    if bits.count_ones() > 3 {
        return 0;
    }
    let mut digits = 0;
    while bits != 0 {
        digits = digits * (SENTENCES + 1) + bits.trailing_zeros();
        // Clears the lowest bit.
        bits &= bits - 1;
    }
    digits as u16
}

/// The sentences of a posting, as bits.
pub fn sentence_bits(mut digits: u32) -> u32 {
    if digits == 0 {
        return u32::MAX;
    }
    let mut bits = 0;
    while digits > 0 {
        bits |= 1 << (digits % (SENTENCES + 1));
        digits /= SENTENCES + 1;
    }
    bits
}
