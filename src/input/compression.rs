//! zstd, gzip and bzip2, with any number of frames.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::readers::Reader;

type Packed = BufReader<Reader>;

/// One frame after another. Tapes and some uploads pad a file with zeros, which are passed over.
struct Frames<D> {
    /// `None` after the last.
    frame: Option<D>,
    open: fn(Packed) -> D,
    input: fn(&mut D) -> &mut Packed,
    close: fn(D) -> Packed,
}

/// Whether anything follows the zeros.
fn skip_zeros(input: &mut Packed) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}

impl<D: Read> Read for Frames<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = self.frame.as_mut().filter(|_| !buffer.is_empty()) {
            if let count @ 1.. = frame.read(buffer)? {
                return Ok(count);
            }
            let more = skip_zeros((self.input)(frame))?;
            self.frame = self.frame.take().filter(|_| more).map(self.close).map(self.open);
        }
        Ok(0)
    }
}

fn frames<D: Read + Send + 'static>(
    reader: Reader,
    open: fn(Packed) -> D,
    input: fn(&mut D) -> &mut Packed,
    close: fn(D) -> Packed,
) -> Reader {
    let frame = Some(open(BufReader::with_capacity(1 << 16, reader)));
    Box::new(Frames { frame, open, input, close })
}

/// The reader of what is packed in a file that begins with `head`, and the name of the compression.
pub fn decompress(reader: Reader, head: &[u8]) -> io::Result<(Reader, Option<&'static str>)> {
    Ok(match head {
        // The second is a skippable frame, which Lichess dumps can begin with.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let mut decoder = zstd::Decoder::new(reader)?;
            decoder.window_log_max(usize::BITS.min(32) - 1)?;
            (Box::new(decoder), Some("zstd"))
        }
        [0x1F, 0x8B, ..] => (
            frames(reader, GzDecoder::new, GzDecoder::get_mut, GzDecoder::into_inner),
            Some("gzip"),
        ),
        [b'B', b'Z', b'h', ..] => (
            frames(reader, BzDecoder::new, BzDecoder::get_mut, BzDecoder::into_inner),
            Some("bzip2"),
        ),
        _ => (reader, None),
    })
}
