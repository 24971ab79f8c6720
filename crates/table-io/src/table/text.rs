//! Bytes to a stream of UTF-8 in which every line ends with one line feed.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, UTF_8};

use crate::error::Fault;
use crate::limits::MAX_ROW_BYTES;

/// The first block is all that is seen when the layout is guessed: a header and a row must fit.
const BLOCK_BYTES: usize = 2 * MAX_ROW_BYTES;

pub(super) struct Text {
    source: Box<dyn Read>,
    /// Present while the text is ASCII, which reads the same in every encoding on offer.
    detector: Option<EncodingDetector>,
    decoder: Decoder,
    block: String,
    consumed: usize,
    after_return: bool,
    is_last_block: bool,
}

impl Text {
    /// Opens `path`, or standard input for `-`, and reads the first block.
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let source: Box<dyn Read> = if is_standard_input(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut text = Self {
            source,
            detector: Some(EncodingDetector::new(Iso2022JpDetection::Deny)),
            decoder: UTF_8.new_decoder(),
            block: String::new(),
            consumed: 0,
            after_return: false,
            is_last_block: false,
        };
        text.read_block()?;
        refuse_binary(&text.block, path)?;
        Ok(text)
    }

    /// The block in hand. Before any reading, it is the head of the file.
    pub(super) fn block(&self) -> &str {
        &self.block
    }

    fn read_block(&mut self) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(BLOCK_BYTES);
        self.source.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut bytes)?;
        self.is_last_block = bytes.len() < BLOCK_BYTES;
        self.decode(&bytes);
        self.unify_line_ends();
        self.consumed = 0;
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8]) {
        if let Some(mut detector) = self.detector.take() {
            let is_ascii = !detector.feed(bytes, self.is_last_block);
            self.decoder = detector.guess(None, Utf8Detection::Allow).new_decoder();
            self.detector = is_ascii.then_some(detector);
        }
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

/// What messages call the file at `path`.
pub(crate) fn display_name(path: &Path) -> &Path {
    if is_standard_input(path) { Path::new("standard input") } else { path }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn refuse_binary(head: &str, path: &Path) -> Result<(), Fault> {
    // A ninth of random bytes are control codes. Text has a stray one at most.
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let is_binary = head.bytes().filter(is_control).count() * 20 > head.len();
    let is_old_excel = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xls"));
    if head.starts_with("PK\x03\x04") || (is_binary && is_old_excel) {
        return Err(Fault::Spreadsheet);
    }
    if is_binary { Err(Fault::Binary) } else { Ok(()) }
}
