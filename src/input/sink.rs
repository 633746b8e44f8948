//! Compressing what is written.

use std::io::{self, Write};

use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;

/// Makes one frame of gzip, bzip2 or zstd, a piece at a time. The same data gives the same bytes.
pub enum Compressor {
    Gzip(GzEncoder<Vec<u8>>),
    Bzip2(BzEncoder<Vec<u8>>),
    Zstd(zstd::Encoder<'static, Vec<u8>>),
}

impl Compressor {
    /// Some readers of zstd want the `size` of all the data in the frame's header.
    pub fn new(name: &str, size: Option<u64>) -> io::Result<Self> {
        Ok(match name {
            "gzip" => Self::Gzip(GzEncoder::new(Vec::new(), flate2::Compression::default())),
            "bzip2" => Self::Bzip2(BzEncoder::new(Vec::new(), bzip2::Compression::best())),
            "zstd" => {
                let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                encoder.set_pledged_src_size(size)?;
                Self::Zstd(encoder)
            }
            _ => return Err(io::ErrorKind::Unsupported.into()),
        })
    }

    /// The next bytes of the frame, which ends with the last data.
    pub fn compress(&mut self, data: &[u8], is_last: bool) -> io::Result<Vec<u8>> {
        macro_rules! through {
            ($encoder:ident, $finish:ident) => {{
                $encoder.write_all(data)?;
                if is_last {
                    $encoder.$finish()?;
                }
                Ok(std::mem::take($encoder.get_mut()))
            }};
        }
        match self {
            Self::Gzip(encoder) => through!(encoder, try_finish),
            Self::Bzip2(encoder) => through!(encoder, try_finish),
            Self::Zstd(encoder) => through!(encoder, do_finish),
        }
    }
}
