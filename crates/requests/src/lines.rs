//! Requests as JSON Lines.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Reply, Service};

impl Service {
    /// Answers each line of `input` until that ends, and hands each reply to `send` before it reads
    /// on. Blank lines get none. The text is UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// `input` cannot be read, or `send` fails.
    pub fn serve(
        &mut self,
        input: impl Read,
        mut send: impl FnMut(Reply) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut input =
            BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input));
        loop {
            let mut line = Vec::new();
            // With room for the line's ending, and one byte to tell that it is too long.
            let most = Self::LONGEST_REQUEST + 3;
            if input.by_ref().take(most as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.len() == most && !line.ends_with(b"\n") {
                send(self.answer(line))?;
                input.skip_until(b'\n')?;
                continue;
            }
            // Files that are joined end to end each bring their own mark.
            let request = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !request.is_empty() {
                send(self.answer(request))?;
            }
        }
    }
}
