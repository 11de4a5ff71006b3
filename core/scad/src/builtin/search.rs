//! `search` and `lookup`, which find things in tables.

use cadreview_geometry::Span;

use crate::eval::{Interpreter, Run};
use crate::value::operators::equal;
use crate::value::{Items, Value, to_index};

pub fn search(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let [wanted, table, options @ ..] = values else { return Ok(None) };
    let option =
        |n: usize, default| options.get(n).map_or(default, |it| to_index(it.number_or_zero()).unwrap_or(usize::MAX));
    let (most, column) = (option(0, 1), option(1, 0));
    let limit = if most == 0 { usize::MAX } else { most };
    let rows = table.items();
    let mut rows_with = |key: &Value| {
        interpreter.spend(table.weight().min(rows.len().saturating_mul(key.weight())), at)?;
        let holds_key =
            |row: &Value| column == 0 && equal(key, row) || row.items().get(column).is_some_and(|it| equal(key, it));
        Run::Ok(positions(rows.iter().map(holds_key), limit))
    };
    let mut results = Items::new();
    match wanted {
        Value::Number(_) => results = rows_with(wanted)?,
        Value::List(keys) => {
            for key in keys.iter() {
                let mut found = rows_with(key)?;
                results.push(if most == 1 && found.len() == 1 { found.remove(0) } else { found.into() });
            }
        }
        Value::String(text) => {
            let initials = initials(interpreter, table, column, at)?;
            for character in text.chars() {
                interpreter.spend(initials.len(), at)?;
                let found = positions(initials.iter().map(|&initial| initial == Some(character)), limit);
                // A row without that column spoils the whole search, if the search gets as far.
                if initials.len() < rows.len() && found.len() < limit {
                    return Ok(Some(Items::new().into()));
                }
                if most == 1 { results.extend(found) } else { results.push(found.into()) }
            }
        }
        _ => return Ok(Some(Value::Undef)),
    }
    Ok(Some(results.into()))
}

fn positions(matches: impl Iterator<Item = bool>, limit: usize) -> Items {
    matches.enumerate().filter(|&(_, is_match)| is_match).take(limit).map(|(position, _)| position.into()).collect()
}

/// The characters of a string, or the first character in `column` of each row up to one that is too short.
fn initials(interpreter: &mut Interpreter, table: &Value, column: usize, at: Span) -> Run<Vec<Option<char>>> {
    if let Some(text) = table.text() {
        interpreter.spend(text.len(), at)?;
        return Ok(text.chars().map(Some).collect());
    }
    let cells = table.items().iter().map_while(|row| row.items().get(column));
    cells.map(|cell| Ok(interpreter.print(at, |printer| printer.bare(cell))?.chars().next())).collect()
}

/// Interpolates between the nearest keys on either side, in a table of any order.
pub fn lookup(interpreter: &mut Interpreter, values: &[Value], at: Span) -> Run<Option<Value>> {
    let [key, table] = values else { return Ok(None) };
    let rows = table.items();
    interpreter.spend(rows.len(), at)?;
    let (Some(key), Some(first)) = (key.finite(), rows.first().and_then(Value::numbers::<2>)) else { return Ok(None) };
    let (mut below, mut above) = (first, first);
    for row in rows.iter().filter_map(Value::numbers::<2>) {
        if row[0] <= key && (row[0] > below[0] || below[0] > key) {
            below = row;
        }
        if row[0] >= key && (row[0] < above[0] || above[0] < key) {
            above = row;
        }
    }
    let share = (key - below[0]) / (above[0] - below[0]);
    Ok(Some(Value::from(match key {
        _ if key <= below[0] => above[1],
        _ if key >= above[0] => below[1],
        _ => above[1] * share + below[1] * (1.0 - share),
    })))
}
