//! Turns `-D` definitions and Customizer parameter sets into assignments that follow the program's own.

use std::mem::discriminant;
use std::path::Path;

use cadreview_task::{Code, Error, Result};
use serde_json::Value as Json;

use crate::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::source::{self, Source};

pub fn definitions(definitions: &[String], file: u32) -> Result<Source> {
    let mut text = String::new();
    for definition in definitions {
        let line = format!("{definition};\n");
        let is_assignment = |s: &Statement| matches!(s.kind, StatementKind::Assign { .. } | StatementKind::Empty);
        if !Source::parse(Path::new("-D"), line.clone(), file).is_ok_and(|it| it.statements.iter().all(is_assignment)) {
            let cause = format!("the definition `{definition}` is not NAME=VALUE, with any string in double quotes");
            return Err(Error::new(Code::Usage, cause));
        }
        text += &line;
    }
    Source::parse(Path::new("-D"), text, file)
}

/// The set's values for the variables that `sources` assign at their top level.
/// Sets outlive edits to the program, so values for other names are passed over, as OpenSCAD does.
pub fn parameter_set<'s>(
    path: &Path,
    set: &str,
    sources: impl Iterator<Item = &'s Source> + Clone,
    file: u32,
) -> Result<Source> {
    let bad_file = |cause: String| Error::in_file(Code::BadFile, path, cause);
    let json: Json = serde_json::from_str(source::read(path)?.trim_start_matches('\u{feff}'))
        .map_err(|cause| bad_file(cause.to_string()))?;
    let sets = json["parameterSets"].as_object().ok_or_else(|| bad_file("it holds no \"parameterSets\"".into()))?;
    let Some(values) = sets.get(set).and_then(Json::as_object) else {
        let names: Vec<_> = sets.keys().map(String::as_str).collect();
        let cause = format!("no parameter set is named \"{set}\"; there are: {}", names.join(", "));
        return Err(Error::in_file(Code::Usage, path, cause));
    };
    let mut text = String::new();
    for (name, value) in values {
        let Some(default) = sources.clone().find_map(|source| assigned(&source.statements, name)) else { continue };
        let written = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let literal = match default {
            ExprKind::String(_) => {
                format!("\"{}\"", written.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            ExprKind::Bool(_) if written == "0" || written == "1" => (written == "1").to_string(),
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Vector(_) => written.clone(),
            _ => continue,
        };
        let line = format!("{name} = {literal};\n");
        let fits = Source::parse(path, line.clone(), file).is_ok_and(|parsed| {
            parsed.statements.len() == 1
                && assigned(&parsed.statements, name).map(discriminant) == Some(discriminant(default))
        });
        if !fits {
            return Err(bad_file(format!(
                "\"{written}\" in set \"{set}\" is not the kind of value that `{name}` holds"
            )));
        }
        text += &line;
    }
    Source::parse(path, text, file)
}

/// The last value given to `variable`, without its sign.
fn assigned<'s>(statements: &'s [Statement], variable: &str) -> Option<&'s ExprKind> {
    statements.iter().rev().find_map(|statement| match &statement.kind {
        StatementKind::Assign { name, value: Expr { kind, .. } } if **name == *variable => {
            Some(if let ExprKind::Negate(operand) = kind { &operand.kind } else { kind })
        }
        StatementKind::Block(inner) => assigned(inner, variable),
        _ => None,
    })
}
