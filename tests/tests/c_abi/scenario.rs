//! What the C and the C++ host find when they start.

use cadreview_tests::{Folder, repository};

/// Makes a test of each name, which passes it to `run`.
macro_rules! scenarios {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name));
        }
    )*};
}
pub(crate) use scenarios;

pub fn folder() -> Folder {
    let folder = Folder::with(&[
        ("model.scad", "echo(\"hello\"); nonesuch(); cube(2);"),
        ("other/model.scad", "cube(3);"),
        ("broken.scad", "cube("),
    ])
    .add_pipe("stuck.scad");
    let step = std::fs::read_to_string(repository("examples/motor.step")).unwrap();
    folder.write("motor.step", &step);
    let part = serde_json::json!({"name": "motor", "text": step});
    folder.write(
        "knit.json",
        serde_json::json!({"job": "knit", "part": part, "points": [[18, 0, 0]], "prompt": "plate"}).to_string(),
    );
    for name in ["angle.scad", "angle.pdf"] {
        std::fs::copy(repository("examples/angle").join(name), folder.path(name)).unwrap();
    }
    folder
}
