//! Reads engineering drawings into views and dimensions, with no knowledge of the model. `docs/drawings.md` explains
//! the method. Lengths are millimetres on the paper, with y down, unless they are said to be the part's.

mod arrows;
mod circle;
mod dashes;
mod dimensions;
mod formats;
mod frame;
mod lettering;
mod page;
mod pens;
mod pictorial;
mod pieces;
mod scan;
mod sheet;
mod symbols;
mod views;

pub use circle::Circle;
pub use dimensions::{Anchor, Dimension, Form, Kind, Unit};
pub use formats::{is_drawing_file, read_drawing};
pub use lettering::Reader;
pub use page::{Line, Page, Pattern, Text};
pub use pieces::{Piece, Role};
pub use scan::Scan;
pub use sheet::Sheet;
pub use views::View;
