//! The header that gives a payload's version, length and checksum.

use std::io::{self, Read, Write};

use crate::{Error, MAX_BYTES, VERSION};

/// Its first byte is not text, so no CSV file can pass for a model.
const MAGIC: &[u8; 8] = b"\x89nofluke";

pub(crate) fn seal(version: u32, payload: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let (version, length) = (version.to_le_bytes(), length.to_le_bytes());
    let fields = [&MAGIC[..], &version, &length, &checksum.to_le_bytes(), payload];
    fields.into_iter().try_for_each(|field| out.write_all(field))
}

/// The version and the payload.
pub(crate) fn unseal(source: &mut impl Read) -> Result<(u32, Vec<u8>), Error> {
    let magic = up_to(source, MAGIC.len() as u64)?;
    if magic != MAGIC {
        return Err(if MAGIC.starts_with(&magic) { Error::Truncated } else { Error::Foreign });
    }
    let version = match u32::from_le_bytes(field(source)?) {
        known @ 1..=VERSION => known,
        0 => return Err(Error::Damaged("its version is 0".into())),
        later => return Err(Error::Newer(later)),
    };
    let (length, checksum) =
        (u64::from_le_bytes(field(source)?), u32::from_le_bytes(field(source)?));
    let payload = up_to(source, length.min(MAX_BYTES as u64) + 1)?;
    if (payload.len() as u64) < length {
        return Err(Error::Truncated);
    }
    if payload.len() as u64 > length || crc32fast::hash(&payload) != checksum {
        return Err(Error::Damaged("its checksum does not match".into()));
    }
    Ok((version, payload))
}

fn field<const N: usize>(source: &mut impl Read) -> Result<[u8; N], Error> {
    up_to(source, N as u64)?.try_into().map_err(|_| Error::Truncated)
}

fn up_to(source: &mut impl Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
