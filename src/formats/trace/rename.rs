//! A trace that may leave the page.

use super::Trace;
use crate::scenario::TraceSource;

impl Trace {
    /// The same jobs, under the file name and the owners that `source` gives them. Of the other
    /// names, only those that a job's request needs are kept.
    pub fn named_as(mut self, source: &TraceSource) -> Self {
        let mut is_needed = vec![false; self.names.len()];
        for shape in &self.shapes {
            let types = shape.requested.gpu_types.iter().chain(&shape.allocated.gpu_types);
            let optional = [shape.task_range, shape.options.partitions, shape.options.node_list];
            let names = [shape.partitions, shape.qos].into_iter().chain(types.map(|it| it.0));
            for name in names.chain(optional.into_iter().flatten()) {
                is_needed.get_mut(name as usize).into_iter().for_each(|needed| *needed = true);
            }
        }
        // Rows point at positions, so each name and each owner must keep a place of its own.
        for (index, name) in std::mem::take(&mut self.names).into_iter().enumerate() {
            let is_kept = is_needed[index] || name.is_empty();
            self.names.insert(if is_kept { name } else { format!("\0{index}") });
        }
        self.owners.clear();
        for (index, (account, user)) in source.owners.iter().enumerate() {
            let (account, own) = (self.intern(account), self.intern(user));
            if !self.owners.insert((account, own)) {
                let apart = self.intern(&format!("{user}-{index}"));
                self.owners.insert((account, apart));
            }
        }
        Self { file: source.file.clone(), notes: Default::default(), ..self }
    }
}
