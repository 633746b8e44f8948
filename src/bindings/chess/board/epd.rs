//! The operations of EPD as a dict.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyList, PyString};

use crate::args::{Object, Wrap, wrong_type};
use crate::chess::moves::MoveArg;
use crate::detach::survive_exit;
use crate::errors::{FenError, LimitError};
use chess::{Board, EpdError, MAX_EPD_LENGTH, MoveReader, Operand, Operation, Rules};

/// A bad move is a `MoveError` with its verdict, a long line a `LimitError`, and all else a `FenError`.
pub fn epd_error(py: Python<'_>, rules: &std::sync::Arc<Rules>, error: EpdError) -> PyErr {
    if let EpdError::Move { opcode, text, position } = &error
        && let Err(refusal) =
            MoveArg::Text(text.into()).play(&Board::new(rules.clone(), **position))
    {
        let value = refusal.value(py);
        let placed = value.setattr("args", (format!("in the EPD operation {opcode}: {value}"),));
        return placed.err().unwrap_or(refusal);
    }
    match error {
        EpdError::TooLong => LimitError::new_err(error.to_string()),
        _ => FenError::new_err(error.to_string()),
    }
}

/// No operand is None, one is itself, and several are a list. `bm`, `am` and `pv` are always lists.
pub fn to_dict(py: Python<'_>, operations: Vec<Operation>) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    for Operation { opcode, operands } in operations {
        let values = operands.into_iter().map(|operand| match operand {
            Operand::Whole(whole) => whole.into_bound_py_any(py),
            Operand::Real(real) => real.into_bound_py_any(py),
            Operand::Text(text) => text.into_bound_py_any(py),
            Operand::Move(mv) => Wrap(mv).into_bound_py_any(py),
        });
        let values = values.collect::<PyResult<Vec<_>>>()?;
        if values.len() > 1 || Operation::lists_moves(&opcode) {
            dict.set_item(opcode, PyList::new(py, values)?)?;
        } else {
            dict.set_item(opcode, values.first())?;
        }
    }
    Ok(dict)
}

/// The inverse of [`to_dict`]. Where an opcode takes moves, their text will do.
pub fn from_dict(board: &Board, dict: &Bound<'_, PyDict>) -> PyResult<Vec<Operation>> {
    survive_exit();
    let mut operations = Vec::new();
    for (opcode, value) in dict.copy()? {
        let (opcode, mut operands): (String, _) = (opcode.extract()?, Vec::new());
        let mut moves = MoveReader::new(board.rules(), *board.position(), &opcode);
        let mut read = |text: &str| {
            moves
                .read(text)
                .map(Operand::Move)
                .map_err(|error| epd_error(dict.py(), board.rules(), error))
        };
        let is_single = value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>();
        let values: Vec<_> = match value.try_iter() {
            Ok(items) if !is_single => items.take(MAX_EPD_LENGTH / 2).collect::<PyResult<_>>()?,
            _ if value.is_none() => Vec::new(),
            _ => vec![value],
        };
        // Each value takes two bytes or more, so this is how an endless iterator ends.
        if values.len() == MAX_EPD_LENGTH / 2 {
            return Err(epd_error(dict.py(), board.rules(), EpdError::TooLong));
        }
        for value in values {
            match operand(&opcode, &value)? {
                Operand::Text(text) if Operation::takes_moves(&opcode) => {
                    for word in text.split_whitespace() {
                        operands.push(read(word)?);
                    }
                }
                Operand::Move(mv) if Operation::takes_moves(&opcode) => {
                    operands.push(read(mv.uci().as_str())?)
                }
                other => operands.push(other),
            }
        }
        operations.push(Operation { opcode, operands });
    }
    Ok(operations)
}

fn operand(opcode: &str, value: &Object<'_>) -> PyResult<Operand> {
    if value.is_instance_of::<PyString>() {
        return value.extract().map(Operand::Text);
    } else if value.is_instance_of::<PyFloat>() {
        return value.extract().map(Operand::Real);
    } else if !value.is_instance_of::<PyBool>()
        && let Ok(whole) = value.extract()
    {
        return Ok(Operand::Whole(whole));
    }
    match value.extract() {
        Ok(MoveArg::Move(mv)) => Ok(Operand::Move(mv)),
        _ => Err(wrong_type(&format!("text, numbers or moves for the operation {opcode}"), value)),
    }
}
