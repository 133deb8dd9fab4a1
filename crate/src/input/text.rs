//! Makes UTF-8 of text whose encoding is known, from a byte order mark or from `--encoding`. All
//! else passes through as bytes.

use crate::base::Result;
use crate::base::options::{ENCODING, Options};
use encoding_rs::{Decoder, Encoding, UTF_8};

/// The encoding that the user named, if any.
pub type Declared = Option<&'static Encoding>;

pub fn declared_encoding(options: &Options) -> Result<Declared> {
    let parse = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            ENCODING.rejects(label, "a label such as windows-1252, shift_jis or gbk")
        })
    };
    options.text(&ENCODING).map(parse).transpose()
}

/// Whether some bytes hold control characters that no log does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| *byte < b' ' && !byte.is_ascii_whitespace() && *byte != 0x1b)
}

pub struct Transcoder {
    decoder: Decoder,
    text: String,
}

impl Transcoder {
    /// Gives the length of the byte order mark too. A binary trace may be opened beside text, so
    /// the declared encoding does not touch it.
    pub fn for_stream(start: &[u8], declared: Declared) -> (Option<Self>, usize) {
        let declared = declared.filter(|it| !(it.is_ascii_compatible() && is_binary(start)));
        let (encoding, mark) = Encoding::for_bom(start).unwrap_or((declared.unwrap_or(UTF_8), 0));
        let transcoder = (encoding != UTF_8).then(|| Self {
            decoder: encoding.new_decoder_without_bom_handling(),
            text: String::new(),
        });
        (transcoder, mark)
    }

    pub fn decode(&mut self, bytes: &[u8], is_last: bool) -> &[u8] {
        self.text.clear();
        self.text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        // With room for the worst case, one call takes every byte.
        let _ = self.decoder.decode_to_string(bytes, &mut self.text, is_last);
        self.text.as_bytes()
    }
}
