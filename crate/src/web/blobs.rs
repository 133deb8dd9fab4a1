//! Blobs as storage. They live outside the module's memory, and can be handed to another worker.

use crate::input::{Source, Storage};
use js_sys::{Array, Uint8Array};
use std::any::Any;
use std::io::{self, BufWriter, Read, Write};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

const PART_BYTES: usize = 4 << 20;

fn unreadable(_: JsValue) -> io::Error {
    io::Error::other(
        "the browser could not read the file. It may have changed or moved since it was chosen",
    )
}

fn slice(blob: &Blob, start: u64, len: u64) -> io::Result<Blob> {
    blob.slice_with_f64_and_f64(start as f64, (start + len) as f64).map_err(unreadable)
}

impl Storage for Blob {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let part = slice(self, offset, buffer.len() as u64)?;
        let bytes = Uint8Array::new(
            &FileReaderSync::new()
                .and_then(|reader| reader.read_as_array_buffer(&part))
                .map_err(unreadable)?
                .into(),
        );
        if bytes.length() as usize != buffer.len() {
            return Err(unreadable(JsValue::NULL));
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

#[wasm_bindgen]
extern "C" {
    /// www/src/engine/reading.ts, or its like in glancing.ts
    pub type ReadAhead;

    #[wasm_bindgen(method, getter)]
    pub fn blob(this: &ReadAhead) -> Blob;

    #[wasm_bindgen(method)]
    fn take(this: &ReadAhead, offset: f64, buffer: &mut [u8]) -> bool;
}

impl Storage for ReadAhead {
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if self.take(offset as f64, buffer) {
            Ok(())
        } else {
            self.blob().read_exact_at(offset, buffer)
        }
    }
}

/// The whole of `blob`, read through `storage`.
pub fn to_source(name: &str, blob: &Blob, storage: impl Storage + 'static) -> Source {
    Source::new(name, Rc::new(storage), blob.size() as u64)
}

pub fn to_blob(source: &Source) -> io::Result<Blob> {
    let storage = &*source.storage as &dyn Any;
    let spooled = storage.downcast_ref::<Blob>().cloned();
    match spooled.or_else(|| storage.downcast_ref().map(ReadAhead::blob)) {
        Some(blob) => slice(&blob, source.start, source.len),
        None => {
            let mut bytes = vec![0; source.len as usize];
            source.read_at(0, &mut bytes)?;
            blob_of(&bytes)
        }
    }
}

fn blob_of(bytes: &[u8]) -> io::Result<Blob> {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(unreadable)
}

struct Parts(Array);

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&blob_of(bytes)?.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Collects what `write` writes into a Blob.
pub fn collect<T, E: From<io::Error>>(
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<(Blob, T), E> {
    let mut writer = BufWriter::with_capacity(PART_BYTES, Parts(Array::new()));
    let outcome = write(&mut writer)?;
    writer.flush()?;
    Ok((Blob::new_with_blob_sequence(&writer.get_ref().0).map_err(unreadable)?, outcome))
}

pub fn spool(stream: &mut dyn Read) -> io::Result<(Rc<dyn Storage>, u64)> {
    collect(|output| io::copy(stream, output))
        .map(|(blob, len)| (Rc::new(blob) as Rc<dyn Storage>, len))
}
