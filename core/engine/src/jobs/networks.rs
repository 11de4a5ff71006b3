//! The networks of review, in the form that the search and the tracing call them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cadreview_inference::{Reviewer, Role};
use cadreview_protocol::request::Inference;
use cadreview_review::{ENCODING, Network, Table};
use cadreview_task::{Error, Result};
use cadreview_views::PATCH;

type Outputs = Option<Vec<Vec<f32>>>;

pub struct Advisers {
    reviewer: Option<Arc<Reviewer>>,
    has_warned: AtomicBool,
}

impl Advisers {
    pub fn none() -> Self {
        Advisers { reviewer: None, has_warned: false.into() }
    }

    /// Fails unless they all work.
    pub fn required(inference: &Inference) -> Result<Self> {
        let reviewer = Reviewer::load(inference.model.as_deref(), ENCODING, inference.device)?;
        reviewer.check()?;
        Ok(Advisers { reviewer: Some(reviewer), ..Self::none() })
    }

    /// What was asked for by name must work. Otherwise a review can do without.
    pub fn wanted(inference: &Inference) -> Result<Self> {
        if *inference != Inference::default() {
            return Self::required(inference);
        }
        let none = Self::none();
        let reviewer = Reviewer::load(None, ENCODING, inference.device).inspect_err(|cause| none.warn(cause)).ok();
        Ok(Advisers { reviewer, ..none })
    }

    pub fn identity(&self) -> Option<String> {
        self.reviewer.as_ref().map(|reviewer| reviewer.identity())
    }

    fn warn(&self, cause: &Error) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            log::warn!("the review goes on without its networks: {}", cause.message);
        }
    }

    fn run(&self, role: Role, inputs: &[(&str, usize, &[f32])]) -> Outputs {
        self.reviewer.as_ref()?.run(role, inputs).inspect_err(|cause| self.warn(cause)).ok()
    }

    pub fn networks(&self) -> Option<impl Fn(Network, &[&Table]) -> Outputs + Sync> {
        self.reviewer.is_some().then_some(|network: Network, tables: &[&Table]| {
            let inputs: Vec<_> = tables.iter().map(|table| (table.name, table.width, &table.values[..])).collect();
            self.run(if matches!(network, Network::Generator) { Role::Generator } else { Role::Editor }, &inputs)
        })
    }

    pub fn sieve(&self) -> Option<impl Fn(&[f32]) -> Option<Vec<f32>> + Sync> {
        self.reviewer.is_some().then_some(|patches: &[f32]| {
            let patches = Some(patches).filter(|patches| !patches.is_empty())?;
            self.run(Role::Classifier, &[("patches", PATCH, patches)])?
                .pop()
                .filter(|it| it.len() * PATCH == patches.len())
        })
    }
}
