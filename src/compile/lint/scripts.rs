//! The scripts of a compiled tree, each with the attribute that it was written in.

use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES};
use crate::compile::passes::Origin;
use crate::read::outline::{Attribute, Document};
use crate::run::nodes::{NodeRef, NodeTable};
use crate::run::program::{Control, Order, Rule};
use crate::run::script::{Expr, Script};

#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub script: &'a Script,
    pub node: NodeRef<'a>,
    pub document: &'a Document,
    pub attribute: &'a Attribute,
    /// Whether it is run only for what it assigns.
    pub is_statement: bool,
}

impl<'a> Written<'a> {
    pub fn text(self) -> &'a str {
        self.document.text(self.attribute.value)
    }

    /// Visits every expression in it, with the one that it is an operand of.
    pub fn walk(self, visit: &mut impl FnMut(&'a Expr, Option<&'a Expr>)) {
        let mut pending: Vec<_> =
            self.script.statements.iter().rev().map(|statement| (statement, None)).collect();
        while let Some((expression, parent)) = pending.pop() {
            visit(expression, parent);
            let mut add = |operand| pending.push((operand, Some(expression)));
            match expression {
                Expr::Unary(_, operand) | Expr::Assign(_, _, operand) => add(operand),
                Expr::Binary(_, operands) => operands.iter().for_each(add),
                Expr::Choice(operands) => operands.iter().for_each(add),
                Expr::Call(_, arguments) => arguments.iter().for_each(add),
                Expr::Chain(first, links) => {
                    links.iter().map(|(_, next)| next).chain([&**first]).for_each(add)
                }
                Expr::Constant(_) | Expr::Key(_) | Expr::Field(_) | Expr::Passed(_) => {}
            }
        }
    }
}

pub(super) fn all_scripts<'a>(
    controls: &'a [Control],
    nodes: &'a NodeTable,
    origin: &'a Origin,
) -> Vec<Written<'a>> {
    let mut found = Vec::new();
    let mut add = |script: &'a Script, node: NodeRef<'a>, name: &str, is_statement: bool| {
        let document = origin.document(node);
        let attribute = document.attribute(origin.item(node), name);
        found.extend(attribute.map(|attribute| Written { script, node, document, attribute, is_statement }));
    };
    for Control { rule, node, .. } in controls {
        let node = nodes.node(*node);
        if let Rule::Script(script) | Rule::ScriptCondition(script) = rule {
            add(script, node, "code", matches!(rule, Rule::Script(_)));
        } else if let Rule::Precondition { condition, .. } = rule {
            add(condition, node, "if", false);
        } else if let Rule::Guard(guard) = rule {
            let before = [&guard.failure_if, &guard.success_if, &guard.skip_if, &guard.only_while];
            let after = [&guard.on_success, &guard.on_failure, &guard.post, &guard.on_halted];
            let scripts =
                before.map(|script| (script, false)).into_iter().chain(after.map(|script| (script, true)));
            for ((script, is_statement), name) in scripts.zip(GUARD_ATTRIBUTES) {
                script.iter().for_each(|script| add(script, node, name, is_statement));
            }
        } else if let Rule::Ordered {
            order: order @ (Order::Weighted(ranks) | Order::Scored(ranks)), ..
        } = rule
        {
            let name = CHILD_ATTRIBUTES[usize::from(matches!(order, Order::Scored(_)))];
            ranks.iter().zip(node.children()).for_each(|(rank, child)| add(rank, child, name, false));
        }
    }
    found
}
