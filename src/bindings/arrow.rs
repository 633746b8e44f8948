//! Taking tables and columns from any library that offers Arrow's C interface.

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, make_array};
use arrow_schema::{ArrowError, Field};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::detach::survive_exit;
use super::errors::PieceworksError;
use frame::Stream;

fn refused(error: ArrowError) -> PyErr {
    PieceworksError::new_err(format!("the Arrow data cannot be read: {error}"))
}

/// The stream of `data`, or `None` if it has neither of Arrow's methods. Its batches should be taken
/// without the GIL, since their producer may need that on other threads.
pub fn arrow_stream(data: &Bound<'_, PyAny>, name: &str) -> PyResult<Option<Stream>> {
    survive_exit();
    if let Some(method) = data.getattr_opt("__arrow_c_stream__")? {
        let capsule = method.call0()?.cast_into::<PyCapsule>()?;
        let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: by the protocol, a capsule of this name holds such a stream, for its taker to move.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
        let mut reader =
            data.py().detach(|| ArrayStreamReader::try_new(stream)).map_err(refused)?;
        let field = reader.field().clone();
        let arrays = std::iter::from_fn(move || {
            survive_exit();
            reader.next()
        });
        return Ok(Some(Stream::of_arrays(name, &field, arrays)));
    }
    let Some(method) = data.getattr_opt("__arrow_c_array__")? else { return Ok(None) };
    let (schema, array): (Bound<PyCapsule>, Bound<PyCapsule>) = method.call0()?.extract()?;
    let schema = schema.pointer_checked(Some(c"arrow_schema")).map(|pointer| (pointer, &schema))?;
    let pointer = array.pointer_checked(Some(c"arrow_array"))?;
    // SAFETY: as above. The schema is only borrowed, while its capsule lives, and describes the array.
    let (field, array) = unsafe {
        let schema = schema.0.cast::<FFI_ArrowSchema>().as_ref();
        (
            Field::try_from(schema),
            from_ffi(FFI_ArrowArray::from_raw(pointer.as_ptr().cast()), schema),
        )
    };
    Ok(Some(Stream::of_arrays(
        name,
        &field.map_err(refused)?,
        std::iter::once(array.map(make_array)),
    )))
}
