//! Decompresses on a second thread. Inflating zstd takes longer than parsing what comes out.

use super::{CHUNK_BYTES, Loader};
use crate::base::{Refusal, Result};
use crate::formats::Progress;
use crate::input::{Declared, Decompressor, Source, Unpacker};
use std::sync::mpsc::{self, Receiver, SyncSender};

const CHUNKS_IN_HAND: usize = 4;
const PIECES_IN_HAND: usize = 16;

enum Message {
    Piece(Vec<u8>),
    /// A chunk of this many packed bytes is used up.
    Taken(u64),
}

/// A compressed source that is long enough to repay a thread.
pub fn suits(source: &Source) -> Result<bool> {
    Ok(source.len > CHUNK_BYTES as u64 && Decompressor::for_source(source)?.is_some())
}

impl Loader {
    /// As [`Loader::feed`] for each chunk, and then [`Loader::end_source`]. A source cannot leave
    /// this thread, so it is read here.
    pub(super) fn read_ahead(&mut self, source: &Source, progress: Progress<'_>) -> Result<()> {
        let broken = std::thread::scope(|scope| {
            let (chunk_sender, chunks) = mpsc::channel();
            let (message_sender, messages) = mpsc::sync_channel(PIECES_IN_HAND);
            let encoding = self.encoding;
            let worker = scope.spawn(move || unpack(encoding, chunks, &message_sender));

            let mut offsets = (0..source.len).step_by(CHUNK_BYTES);
            let mut sender = Some(chunk_sender);
            let mut send_chunk = move || -> Result<()> {
                let (Some(offset), Some(open)) = (offsets.next(), &sender) else {
                    sender = None;
                    return Ok(());
                };
                let mut chunk = vec![0; CHUNK_BYTES];
                let count = source.read_at(offset, &mut chunk)?;
                chunk.truncate(count);
                // A worker that has stopped says why when it is joined.
                open.send(chunk).ok();
                Ok(())
            };
            (0..CHUNKS_IN_HAND).try_for_each(|_| send_chunk())?;
            for message in messages {
                match message {
                    Message::Piece(bytes) => self.reader.feed(&bytes, &mut self.log)?,
                    Message::Taken(bytes) => {
                        self.source_bytes += bytes;
                        progress(bytes);
                        send_chunk()?;
                    }
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        self.close_source(broken)
    }
}

/// Gives what [`Unpacker::finish`] does.
fn unpack(
    encoding: Declared,
    chunks: Receiver<Vec<u8>>,
    messages: &SyncSender<Message>,
) -> Result<Option<&'static str>> {
    let send = |message| messages.send(message).map_err(Refusal::internal);
    let mut sink = |bytes: &[u8]| send(Message::Piece(bytes.to_vec()));
    let mut unpacker = Unpacker::new(encoding);
    for chunk in chunks {
        unpacker.feed(&chunk, &mut sink)?;
        send(Message::Taken(chunk.len() as u64))?;
    }
    unpacker.finish(&mut sink)
}

#[cfg(test)]
mod tests;
