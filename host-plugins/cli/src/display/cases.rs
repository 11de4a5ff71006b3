//! Cases for review, and the measures taken on them.

use cadreview_protocol::result::{CasesBuilt, ReviewEvaluation, ReviewMetrics};

use super::{count, printable};

pub fn cases_built(built: &CasesBuilt) -> String {
    let skipped = built.skipped.iter().map(|cause| format!("skipped {}\n", printable(cause)));
    skipped.chain([format!("wrote {}, and kept {}", count(built.written, "object"), built.kept)]).collect()
}

pub fn review_evaluation(evaluation: &ReviewEvaluation) -> String {
    fn percent(share: f64) -> String {
        format!("{:.1}", 100.0 * share)
    }
    fn thousandths(value: Option<f64>) -> String {
        value.map_or("-".into(), |value| format!("{:.2}", 1000.0 * value))
    }
    type Cell = fn(&ReviewMetrics) -> String;
    let rows: [(&str, Cell); 12] = [
        ("cases", |it| it.cases.to_string()),
        ("accuracy %", |it| percent(it.accuracy)),
        ("ROUGE-L %", |it| percent(it.rouge_l)),
        ("BERTScore %", |it| percent(it.bert_score)),
        ("CD × 1000", |it| thousandths(it.chamfer_distance)),
        ("MMD × 1000", |it| thousandths(it.minimum_matching_distance)),
        ("JSD × 1000", |it| thousandths(it.jensen_shannon_divergence)),
        ("invalid %", |it| percent(it.invalid_ratio)),
        ("repaired %", |it| percent(it.repaired)),
        ("right at 0.9 or more", |it| format!("{} of {}", it.confident_and_right, it.confident)),
        ("median seconds", |it| format!("{:.2}", it.median_seconds)),
        ("mean seconds", |it| format!("{:.2}", it.mean_seconds)),
    ];
    let columns = [Some(&evaluation.all), evaluation.machine_made.as_ref(), evaluation.human_made.as_ref()];
    let line = |name: &str, [a, b, c]: [String; 3]| format!("{name:20}{a:>14}{b:>14}{c:>14}");
    let rows = rows.map(|(name, cell)| line(name, columns.map(|column| column.map_or("-".into(), cell))));
    format!("{}\n{}", line("", ["all", "machine-made", "human-made"].map(String::from)), rows.join("\n"))
}
