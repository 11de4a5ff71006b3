//! The words in a DXF text, without its formatting codes.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\U\+([0-9A-Fa-f]{4})|\\S([^;]*);|\\[ACFHQTWfp][^;]*;|%%.|\\.|[{}]").expect("the pattern is fixed")
});

pub fn plain(text: &str) -> String {
    let decoded = CODE.replace_all(text, |code: &Captures| match (code.get(1), code.get(2)) {
        (Some(hex), _) => u32::from_str_radix(hex.as_str(), 16).ok().and_then(char::from_u32).into_iter().collect(),
        // A stack: a fraction or two tolerances.
        (_, Some(stack)) => format!(" {}", stack.as_str().replace("^ ", "/").replace(['^', '#'], "/")),
        _ => String::from(match &code[0] {
            "%%c" | "%%C" => "Ø",
            "%%p" | "%%P" => "±",
            "%%d" | "%%D" => "°",
            "\\P" | "\\X" => "\n",
            "\\~" => " ",
            _ => "",
        }),
    });
    decoded.into_owned()
}

#[test]
fn formatting_codes_go_and_symbols_stay() {
    assert_eq!(plain(r"\A1;{\fArial|b0;4x %%c}5.5{\H0.7x;\S+0.1^ -0.2;}\P\U+00B1"), "4x Ø5.5 +0.1/-0.2\n±");
}
