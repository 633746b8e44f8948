//! Tables as CSV that is safe to open in a spreadsheet.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};

use super::cells::{Style, cells};

/// Whether a text gets an apostrophe before it: if it would run as a formula, or looks as if it had
/// been given one for that.
pub fn is_guarded(text: &[u8]) -> bool {
    let first = text.iter().find(|&&byte| byte != b'\'' && !byte.is_ascii_whitespace());
    matches!(first, Some(b'=' | b'+' | b'-' | b'@'))
}

/// Appends a field. A null is no field at all, so an empty text is quoted.
fn text_field(text: &[u8], out: &mut Vec<u8>) {
    // Some spreadsheets split at semicolons or tabs, whatever the file uses.
    let is_padded = text.trim_ascii().len() < text.len();
    let is_quoted =
        text.is_empty() || is_padded || text.iter().any(|byte| b"\",;\t\n\r".contains(byte));
    if is_quoted {
        out.push(b'"');
    }
    if is_guarded(text) {
        out.push(b'\'');
    }
    for piece in text.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(piece);
        out.extend(piece.last().filter(|&&byte| byte == b'"'));
    }
    if is_quoted {
        out.push(b'"');
    }
}

pub fn csv_header(schema: &Schema) -> Vec<u8> {
    let mut out = Vec::new();
    for (index, field) in schema.fields().iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        text_field(field.name().as_bytes(), &mut out);
    }
    out.push(b'\n');
    out
}

/// Text that would run as a formula gets an apostrophe before it, and bytes are in hexadecimal.
pub fn csv_rows(batch: &RecordBatch) -> Vec<u8> {
    let columns = batch.columns().iter().map(|column| {
        (cells(column, Style::Iso).expect("our types all have text"), column.data_type())
    });
    let (columns, mut out, mut text) = (Vec::from_iter(columns), Vec::new(), Vec::new());
    for row in 0..batch.num_rows() {
        let start = out.len();
        for (index, (cells, kind)) in columns.iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            text.clear();
            let is_number = kind.is_primitive();
            match cells(row, if is_number { &mut out } else { &mut text }) && !is_number {
                true if **kind == DataType::Binary => {
                    out.extend(format!("0x{}", hex::encode(&text)).bytes())
                }
                true => text_field(&text, &mut out),
                false => {}
            }
        }
        // Readers pass over an empty line.
        out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
    }
    out
}
