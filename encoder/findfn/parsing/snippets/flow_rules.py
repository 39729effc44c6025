"""Which syntax binds, branches and loops in each language that has data flow.

A part of a node is named by its field, by its type, or by its number among the named children.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Binding(NamedTuple):
    target: str
    value: str = ""
    # The target is its own value, as in `i++`.
    is_step: bool = False


class Branch(NamedTuple):
    """At most one arm runs. With an `otherwise` arm, exactly one does."""

    arms: str
    otherwise: str = ""
    # Set before any arm runs, as in Go's `switch v := a.(type)`.
    target: str = ""
    value: str = ""
    # A name that nothing sets starts in the first arm that uses it, and not anew in each.
    shares_first_uses: bool = True


class Loop(NamedTuple):
    """The parts that are not named here are the test, which comes before each round."""

    body: str
    before: str = ""
    after: str = ""
    target: str = ""
    value: str = ""
    runs_at_least_once: bool = False


class FlowRules(NamedTuple):
    nodes: Mapping[str, Binding | Branch | Loop]
    # Leaves that are names. Other named leaves are literals.
    names: str
    parameters: str
    # Targets and values that pair off, as in `a, b = b, a`.
    lists: str
    # Targets whose last part is written and whose first is updated, as in `a.b = c`.
    members: str
    # Targets whose first part is updated, as in `a[b] = c`.
    elements: str
    # Code that may not run.
    optional: str
    # Nodes whose children count as parts of the branch or loop around them.
    transparent: str = ""
    # Nodes whose `body` is written first and runs last.
    body_last: str = ""
    # A name after one of these is a member, and not the variable of the same spelling.
    dots: str = "."
    # Strings that come from the names in them. GraphCodeBERT was trained to see into no others.
    templates: str = ""
    # What wraps the key in `{a: b}`, where the grammar cannot tell a field from a variable.
    keys: str = ""
    # Whether `this.a` is `a`, unless the method declares an `a` of its own.
    optional_this: bool = False


_ASSIGNMENT = Binding("left", "right")
_DECLARATION = Binding("name", "value")
_STEP = Binding("0", is_step=True)
_IF = Branch("consequence", "alternative", shares_first_uses=False)
_TERNARY = Branch("consequence", "alternative")
_WHILE = Loop("body")
_DO = Loop("body condition", runs_at_least_once=True)


def _each(types: str, rule: Binding | Branch | Loop) -> dict[str, Binding | Branch | Loop]:
    return dict.fromkeys(types.split(), rule)


RULES = {
    "python": FlowRules(
        {
            **_each("assignment augmented_assignment for_in_clause", _ASSIGNMENT),
            **_each("named_expression default_parameter typed_default_parameter", _DECLARATION),
            "typed_parameter": Binding("0"),
            "as_pattern": Binding("alias", "0"),
            "if_statement": Branch("consequence", "else_clause", shares_first_uses=False),
            "match_statement": Branch("case_clause"),
            "for_statement": Loop("body", after="alternative", target="left", value="right"),
            "while_statement": Loop("body", after="alternative"),
        },
        names="identifier",
        parameters="parameters lambda_parameters",
        lists="pattern_list tuple_pattern list_pattern expression_list tuple list",
        members="attribute",
        elements="subscript",
        optional="except_clause lambda function_definition",
        transparent="elif_clause block",
        body_last="list_comprehension set_comprehension dictionary_comprehension generator_expression",
    ),
    "java": FlowRules(
        {
            "assignment_expression": _ASSIGNMENT,
            **_each("variable_declarator resource", _DECLARATION),
            **_each("formal_parameter catch_formal_parameter", Binding("name")),
            "spread_parameter": Binding("variable_declarator"),
            "instanceof_expression": Binding("name", "left"),
            "update_expression": _STEP,
            "if_statement": _IF,
            "ternary_expression": _TERNARY,
            "switch_expression": Branch("switch_block_statement_group switch_rule"),
            "for_statement": Loop("body update", before="init"),
            "enhanced_for_statement": Loop("body", target="name", value="value"),
            "while_statement": _WHILE,
            "do_statement": _DO,
        },
        names="identifier",
        parameters="formal_parameters inferred_parameters",
        lists="",
        members="field_access",
        elements="array_access",
        optional="catch_clause lambda_expression method_declaration",
        transparent="switch_block",
        dots=". ::",
        optional_this=True,
    ),
    "javascript": FlowRules(
        {
            **_each("assignment_expression augmented_assignment_expression", _ASSIGNMENT),
            **_each("assignment_pattern object_assignment_pattern", _ASSIGNMENT),
            "variable_declarator": _DECLARATION,
            "update_expression": _STEP,
            "pair_pattern": Binding("value"),
            "if_statement": _IF,
            "ternary_expression": _TERNARY,
            "switch_statement": Branch("switch_case", "switch_default"),
            "for_statement": Loop("body increment", before="initializer"),
            "for_in_statement": Loop("body", target="left", value="right"),
            "while_statement": _WHILE,
            "do_statement": _DO,
        },
        names="identifier property_identifier shorthand_property_identifier"
        " shorthand_property_identifier_pattern private_property_identifier",
        parameters="formal_parameters",
        lists="array_pattern array",
        members="member_expression",
        elements="subscript_expression",
        optional="catch_clause arrow_function function_expression function_declaration",
        transparent="switch_body",
        dots=". ?.",
        templates="template_string",
    ),
    "go": FlowRules(
        {
            **_each("assignment_statement short_var_declaration receive_statement", _ASSIGNMENT),
            **_each("var_spec const_spec", _DECLARATION),
            **_each("parameter_declaration variadic_parameter_declaration", Binding("name")),
            **_each("inc_statement dec_statement", _STEP),
            "if_statement": _IF,
            **_each(
                "expression_switch_statement type_switch_statement select_statement",
                Branch(
                    "expression_case type_case communication_case", "default_case", "alias", "value"
                ),
            ),
            "for_statement": Loop(
                "body update", before="initializer", target="left", value="right"
            ),
        },
        names="identifier field_identifier",
        parameters="parameter_list",
        lists="expression_list",
        members="selector_expression",
        elements="index_expression",
        optional="func_literal",
        transparent="for_clause range_clause",
        keys="literal_element",
    ),
    "php": FlowRules(
        {
            **_each("assignment_expression augmented_assignment_expression", _ASSIGNMENT),
            "reference_assignment_expression": _ASSIGNMENT,
            **_each(
                "simple_parameter variadic_parameter property_promotion_parameter",
                Binding("name", "default_value"),
            ),
            "static_variable_declaration": _DECLARATION,
            "update_expression": _STEP,
            "if_statement": Branch("body", "else_clause"),
            "conditional_expression": Branch("body", "alternative"),
            "switch_statement": Branch("case_statement", "default_statement"),
            "for_statement": Loop("body update", before="initialize"),
            "foreach_statement": Loop("body", target="1", value="0"),
            "while_statement": _WHILE,
            "do_statement": _DO,
        },
        names="name",
        parameters="formal_parameters",
        lists="list_literal array_creation_expression",
        members="member_access_expression scoped_property_access_expression",
        elements="subscript_expression",
        optional="catch_clause anonymous_function arrow_function",
        transparent="else_if_clause switch_block",
        dots="-> ?-> ::",
    ),
    "ruby": FlowRules(
        {
            **_each("assignment operator_assignment", _ASSIGNMENT),
            **_each("optional_parameter keyword_parameter", _DECLARATION),
            "exception_variable": Binding("0"),
            **_each("if elsif unless", _IF),
            "conditional": _TERNARY,
            **_each("if_modifier unless_modifier", Branch("body")),
            **_each("case case_match", Branch("when in_clause", "else")),
            "for": Loop("body", target="pattern", value="value"),
            **_each("while until while_modifier until_modifier", _WHILE),
            # Blocks are how Ruby loops.
            **_each("block do_block", Loop("parameters body")),
        },
        names="identifier constant instance_variable class_variable global_variable",
        parameters="method_parameters block_parameters lambda_parameters",
        lists="left_assignment_list right_assignment_list array",
        members="call scope_resolution",
        elements="element_reference",
        optional="rescue",
        body_last="if_modifier unless_modifier",
        dots=". &. ::",
        templates="heredoc_body regex",
    ),
}
