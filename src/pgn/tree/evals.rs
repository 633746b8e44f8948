//! Evaluations whose meaning only the whole game shows, and which keep it as the game is edited.

use super::nodes::{NodeId, Tree};
use crate::values::{Eval, View, WrittenEval, eval, with_plain_eval};

impl Tree {
    fn written_eval(&self, id: NodeId) -> Option<WrittenEval> {
        eval(self.nodes[id].comment.as_bytes())
    }

    /// The view that a reader would take of this line as it now stands.
    fn shown_view(&self, top: NodeId) -> View {
        View::of(self.line(top).into_iter().map(|id| self.written_eval(id)))
    }

    pub(super) fn view(&self) -> View {
        *self.view.get_or_init(|| self.shown_view(Self::MAIN))
    }

    /// For a tree that has just been read, before an edit can take away what shows its view.
    pub(crate) fn settle_view(&mut self) {
        let view = self.shown_view(Self::MAIN);
        if view != View::Unknown {
            self.view = view.into();
        }
    }

    fn turned(&self, id: NodeId, written: WrittenEval, view: View) -> Option<Eval> {
        let first = self.start.as_ref()?.position().turn();
        Some(view.turned(written, if self.nodes[id].ply % 2 == 1 { first } else { !first }))
    }

    /// The evaluation in a node's comment, from White's side.
    pub fn eval(&self, id: NodeId) -> Option<Eval> {
        let written = self.written_eval(id)?;
        if written.is_whites() { Some(written.eval) } else { self.turned(id, written, self.view()) }
    }

    /// A head and the moves after it, as far as their evaluations depend on the view.
    pub(super) fn open_evals(&self, top: NodeId) -> impl Iterator<Item = (NodeId, WrittenEval)> {
        let nodes = [top].into_iter().chain(self.walk(top));
        nodes.filter_map(|id| Some((id, self.written_eval(id).filter(|one| one.is_open())?)))
    }

    /// Whether a reader of this line, as a game of its own, would get other evaluations.
    pub(crate) fn misleads(&self, top: NodeId) -> bool {
        if top == Self::MAIN && self.view.get().is_none() {
            return false;
        }
        let [ours, theirs] = [self.view(), self.shown_view(top)];
        let differs = |(id, one)| self.turned(id, one, ours) != self.turned(id, one, theirs);
        ours != theirs && self.open_evals(top).any(differs)
    }

    /// Rewrites the evaluations that depend on the view, so that they no longer do.
    pub(super) fn make_evals_plain(&mut self) {
        let view = self.view();
        for (id, written) in Vec::from_iter(self.open_evals(Self::MAIN)) {
            if let Some(eval) = self.turned(id, written, view) {
                self.set_comment(id, with_plain_eval(&self.nodes[id].comment, eval, view));
            }
        }
        self.view.take();
    }
}
