//! What OBJ and `.gset` have in common: lines of a keyword and its values, saved in any way.

mod statements;

pub(crate) use statements::{Statement, Statements};

use crate::error::{Error, Result};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Control characters count, for the padding and the Ctrl-Z with which old tools end a file.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty())
}

/// Appends a number as Rust parses it: a comma within it is a decimal point, and one after it a separator.
pub(crate) fn push_number(out: &mut Vec<u8>, word: &[u8]) {
    let word = word.strip_suffix(b",").unwrap_or(word);
    out.extend(word.iter().map(|&byte| if byte == b',' { b'.' } else { byte }));
}

pub(crate) fn parse_number(word: &[u8]) -> Result<f32> {
    let mut plain = Vec::new();
    push_number(&mut plain, word);
    let number = str::from_utf8(&plain).ok().and_then(|plain| plain.parse::<f32>().ok());
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        let problem = format!("`{}` is not a finite number", excerpt(word));
        Error::malformed(problem, "mend the line, or export the level again")
    })
}

/// Bytes that are not UTF-8 become `%XX`, so that such names stay distinct and can be typed.
pub(crate) fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// Enough of a file's text to find it by, and safe to print.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 60;
    let shown = to_text(&bytes[..bytes.len().min(LONGEST)]).replace(char::is_control, " ");
    if bytes.len() > LONGEST { shown + "..." } else { shown }
}

/// Turns UTF-16 with a byte order mark into UTF-8, and lets all else through.
pub(crate) fn decode(source: impl std::io::Read) -> impl std::io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)
}
