//! What operators do to values. `None` means that the operation is not defined for them.

use std::cmp::Ordering;

use super::{Items, Value, to_index};
use crate::ast::Operator;

#[inline]
pub fn on_numbers(operator: Operator, left: f64, right: f64) -> Value {
    match operator {
        Operator::Or => Value::from(left != 0.0 || right != 0.0),
        Operator::And => Value::from(left != 0.0 && right != 0.0),
        Operator::Equal => Value::from(left == right),
        Operator::NotEqual => Value::from(left != right),
        Operator::Less => Value::from(left < right),
        Operator::LessOrEqual => Value::from(left <= right),
        Operator::Greater => Value::from(left > right),
        Operator::GreaterOrEqual => Value::from(left >= right),
        Operator::Add => Value::from(left + right),
        Operator::Subtract => Value::from(left - right),
        Operator::Multiply => Value::from(left * right),
        Operator::Divide => Value::from(left / right),
        Operator::Modulo => Value::from(left % right),
        Operator::Power => Value::from(left.powf(right)),
    }
}

pub fn binary(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    use Value::{List, Number};
    let each = |left: &Value, right: &Value| binary(operator, left, right).unwrap_or_default();
    Some(match (operator, left, right) {
        (_, Number(left), Number(right)) => on_numbers(operator, left.get(), right.get()),
        (Operator::Equal, ..) => Value::from(equal(left, right)),
        (Operator::NotEqual, ..) => Value::from(!equal(left, right)),
        (Operator::Less, ..) => Value::from(compare(left, right)?.is_lt()),
        (Operator::LessOrEqual, ..) => Value::from(compare(left, right)?.is_le()),
        (Operator::Greater, ..) => Value::from(compare(left, right)?.is_gt()),
        (Operator::GreaterOrEqual, ..) => Value::from(compare(left, right)?.is_ge()),
        (Operator::Add | Operator::Subtract, List(left), List(right)) => {
            left.iter().zip(right.iter()).map(|(left, right)| each(left, right)).collect()
        }
        (Operator::Multiply | Operator::Divide, List(left), Number(_)) => {
            left.iter().map(|it| each(it, right)).collect()
        }
        (Operator::Multiply | Operator::Divide, Number(_), List(right)) => {
            right.iter().map(|it| each(left, it)).collect()
        }
        (Operator::Multiply, List(left), List(right)) => product(left, right)?,
        _ => return None,
    })
}

/// The most elements that `binary` visits or makes.
pub fn cost(operator: Operator, left: &Value, right: &Value) -> usize {
    match (operator, left.items(), right.items()) {
        (Operator::Multiply, rows @ [Value::List(_), ..], [Value::List(columns), ..]) => {
            left.weight().max(right.weight()).max(rows.len() * columns.len())
        }
        (Operator::Multiply | Operator::Divide, ..) => left.weight().max(right.weight()),
        _ => left.weight().min(right.weight()),
    }
}

pub fn negate(value: &Value) -> Option<Value> {
    match value {
        Value::Number(number) => Some(Value::from(-number.get())),
        Value::List(list) => Some(list.iter().map(|item| negate(item).unwrap_or_default()).collect()),
        _ => None,
    }
}

pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Undef, Value::Undef) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Number(left), Value::Number(right)) => left.get() == right.get(),
        (Value::String(left), Value::String(right)) => ***left == ***right,
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| equal(left, right))
        }
        (Value::Range(left), Value::Range(right)) => left.compare(**right) == Some(Ordering::Equal),
        (Value::Function(left), Value::Function(right)) => left == right,
        _ => false,
    }
}

/// Within a list, nan is neither less nor greater than a number, so the next element decides.
pub fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        (Value::Number(left), Value::Number(right)) => {
            Some(left.get().partial_cmp(&right.get()).unwrap_or(Ordering::Equal))
        }
        (Value::String(left), Value::String(right)) => Some(str::cmp(left, right)),
        (Value::Range(left), Value::Range(right)) => left.compare(**right),
        (Value::List(left), Value::List(right)) => {
            let mut orders = left.iter().zip(right.iter()).map(|(left, right)| compare(left, right));
            orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(left.len().cmp(&right.len())))
        }
        _ => None,
    }
}

pub fn index(of: &Value, position: f64) -> Option<Value> {
    let position = to_index(position)?;
    match of {
        Value::List(list) => list.get(position).cloned(),
        Value::String(text) => text.char_at(position).map(Value::from),
        Value::Range(range) => range.parts().get(position).map(|&part| part.into()),
        _ => None,
    }
}

pub fn member(of: &Value, name: &str) -> Option<Value> {
    match (of, name) {
        (Value::List(_), "x") | (Value::Range(_), "begin") => index(of, 0.0),
        (Value::List(_), "y") | (Value::Range(_), "step") => index(of, 1.0),
        (Value::List(_), "z") | (Value::Range(_), "end") => index(of, 2.0),
        _ => None,
    }
}

/// The product of two vectors or matrices, as the first element of each shows it to be.
fn product(left: &[Value], right: &[Value]) -> Option<Value> {
    let row_times_right = |row: &[Value]| match right.first()? {
        _ if row.len() != right.len() => None,
        Value::List(first) => {
            let column =
                |n: usize| dot(row, right.iter().map(|it| it.list().filter(|it| it.len() == first.len())?[n].number()));
            all((0..first.len()).map(column))
        }
        _ => dot(row, right.iter().map(Value::number)),
    };
    match left.first()? {
        Value::List(_) => all(left.iter().map(|row| row_times_right(row.items()))),
        _ => row_times_right(left),
    }
}

fn dot(left: &[Value], right: impl Iterator<Item = Option<f64>>) -> Option<Value> {
    left.iter().zip(right).try_fold(0.0, |sum, (left, right)| Some(sum + left.number()? * right?)).map(Value::from)
}

fn all(values: impl ExactSizeIterator<Item = Option<Value>>) -> Option<Value> {
    let mut items = Items::with_capacity(values.len());
    for value in values {
        items.push(value?);
    }
    Some(items.into())
}
