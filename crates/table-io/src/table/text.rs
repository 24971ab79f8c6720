//! Bytes to a stream of UTF-8 in which every line ends with one line feed.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};

use super::source::{Source, next_bytes};
use crate::error::Fault;
use crate::limits::MAX_ROW_BYTES;

/// The first block is all that is seen when the layout is guessed: a header and a row must fit.
const BLOCK_BYTES: usize = 2 * MAX_ROW_BYTES;

pub(super) struct Text {
    source: Box<dyn Source>,
    decoder: Decoder,
    block: String,
    consumed: usize,
    after_return: bool,
    is_last_block: bool,
}

/// The detector's guess, made as soon as it has something to go on.
pub(super) fn guess_encoding(source: &mut dyn Source) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    loop {
        let bytes = next_bytes(source, BLOCK_BYTES)?;
        let is_last = bytes.len() < BLOCK_BYTES;
        if detector.feed(&bytes, is_last) || is_last {
            source.rewind()?;
            return Ok(detector.guess(None, Utf8Detection::Allow));
        }
    }
}

impl Text {
    /// Reads the first block.
    pub(super) fn open(
        source: Box<dyn Source>,
        encoding: &'static Encoding,
    ) -> Result<Self, Fault> {
        let mut text = Self {
            source,
            decoder: encoding.new_decoder(),
            block: String::new(),
            consumed: 0,
            after_return: false,
            is_last_block: false,
        };
        text.read_block()?;
        if is_binary(&text.block) { Err(Fault::Binary) } else { Ok(text) }
    }

    /// The block in hand. Before any reading, it is the head of the file.
    pub(super) fn block(&self) -> &str {
        &self.block
    }

    /// Goes back to the start.
    pub(super) fn rewind(&mut self) -> io::Result<()> {
        self.source.rewind()?;
        self.decoder = self.decoder.encoding().new_decoder();
        self.after_return = false;
        self.read_block()
    }

    fn read_block(&mut self) -> io::Result<()> {
        let bytes = next_bytes(&mut *self.source, BLOCK_BYTES)?;
        self.is_last_block = bytes.len() < BLOCK_BYTES;
        self.decode(&bytes);
        self.unify_line_ends();
        self.consumed = 0;
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8]) {
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        self.block.clear();
        self.block.reserve(room.expect("a block is far smaller than the address space"));
        // With that much room the decoder takes every byte.
        let _ = self.decoder.decode_to_string(bytes, &mut self.block, self.is_last_block);
    }

    /// The CSV parser counts only line feeds, and messages must give true line numbers.
    fn unify_line_ends(&mut self) {
        if self.after_return && self.block.starts_with('\n') {
            self.block.remove(0);
        }
        self.after_return = self.block.ends_with('\r');
        if self.block.contains('\r') {
            let mut pieces = self.block.split('\r');
            let mut unified = String::with_capacity(self.block.len());
            unified.extend(pieces.next());
            for piece in pieces {
                unified.push('\n');
                unified.push_str(piece.strip_prefix('\n').unwrap_or(piece));
            }
            self.block = unified;
        }
        if self.is_last_block {
            self.block.push('\n');
        }
    }
}

impl BufRead for Text {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.block.len() && !self.is_last_block {
            self.read_block()?;
        }
        Ok(&self.block.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

/// A ninth of random bytes are control codes. Text has a stray one at most.
fn is_binary(head: &str) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    head.bytes().filter(is_control).count() * 20 > head.len()
}
