//! Lists a program's top-level statements, numbered as findings name them.

use cadreview_protocol::request::Blocks;
use cadreview_protocol::result::{Block, BlockList};
use cadreview_task::Result;

use super::model;

pub fn run(request: &Blocks) -> Result<BlockList> {
    let program = model::load(&request.model, &request.options)?;
    let blocks = program.blocks(0).into_iter().zip(1..).map(|(block, number)| Block {
        block: number,
        kind: block.kind.to_string(),
        name: block.name,
        line: block.line,
        end_line: block.end_line,
        start: block.span.range().start,
        end: block.span.range().end,
    });
    Ok(BlockList { file: request.model.display().to_string(), blocks: blocks.collect() })
}
