//! Taking tables and columns from any library that offers Arrow's C interface.

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, make_array};
use arrow_schema::{ArrowError, Field};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::args::Object;
use crate::detach::survive_exit;
use crate::errors::PieceworksError;
use frame::Stream;

fn refused(error: ArrowError) -> PyErr {
    PieceworksError::new_err(format!("the Arrow data cannot be read: {error}"))
}

/// The stream of `data`, or `None` if it has neither of Arrow's methods. Its batches should be taken
/// without the GIL, since their producer may need that on other threads.
pub fn arrow_stream(data: &Object<'_>, name: &str) -> PyResult<Option<Stream>> {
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
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
    // SAFETY: as above. The schema is only borrowed, while its capsule lives, and describes the array.
    let (field, array) = unsafe {
        let schema = schema.as_ref();
        (Field::try_from(schema), from_ffi(FFI_ArrowArray::from_raw(array.as_ptr()), schema))
    };
    let field = field.map_err(refused)?;
    Ok(Some(Stream::of_arrays(name, &field, std::iter::once(array.map(make_array)))))
}
