//! UTF-16 and UTF-32, turned into UTF-8 a block at a time.

use std::io::{self, Cursor, Read};

const BLOCK_SIZE: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    /// Bytes in a code unit. With 1, which is UTF-8 or a legacy code page, nothing is converted.
    width: usize,
    big_endian: bool,
}

impl Encoding {
    /// Goes by the byte order mark or, lacking one, by the zeros that ASCII characters leave in wide text.
    pub(crate) fn of(head: &[u8]) -> Self {
        let (width, big_endian) = match head {
            [0xff, 0xfe, 0, 0, ..] | [9..=126, 0, 0, 0, 9..=126, 0, 0, 0, ..] => (4, false),
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 9..=126, 0, 0, 0, 9..=126, ..] => (4, true),
            [0xff, 0xfe, ..] | [9..=126, 0, 9..=126, 0, ..] => (2, false),
            [0xfe, 0xff, ..] | [0, 9..=126, 0, 9..=126, ..] => (2, true),
            _ => (1, false),
        };
        Self { width, big_endian }
    }

    pub(crate) fn decode<'a>(self, source: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self.width {
            1 => Box::new(source),
            _ => Box::new(Decoder {
                source,
                encoding: self,
                high_surrogate: None,
                decoded: Cursor::default(),
            }),
        }
    }

    fn unit(self, bytes: &[u8]) -> u32 {
        let push = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    }
}

struct Decoder<R> {
    source: R,
    encoding: Encoding,
    /// The first half of a pair, whose second half may be in the next block.
    high_surrogate: Option<u32>,
    decoded: Cursor<String>,
}

impl<R: Read> Decoder<R> {
    /// Returns whether there was a block.
    fn decode_block(&mut self) -> io::Result<bool> {
        let mut block = Vec::new();
        self.source.by_ref().take(BLOCK_SIZE).read_to_end(&mut block)?;
        let mut text = String::new();
        for bytes in block.chunks_exact(self.encoding.width) {
            let code = match (self.high_surrogate.take(), self.encoding.unit(bytes)) {
                (Some(high), low @ 0xdc00..0xe000) => {
                    0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)
                }
                (_, high @ 0xd800..0xdc00) => {
                    self.high_surrogate = Some(high);
                    continue;
                }
                (_, unit) => unit,
            };
            text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        self.decoded = Cursor::new(text);
        Ok(!block.is_empty())
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(out)?;
            if count > 0 || out.is_empty() || !self.decode_block()? {
                return Ok(count);
            }
        }
    }
}
