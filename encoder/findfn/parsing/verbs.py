"""What the name of a call says of the function that it is given. All match without case."""

import re


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()), re.IGNORECASE)


# It runs the function over data, or opens a scope. Such a function is never a unit.
PLAIN = _any_of(
    r"""(?:flat_?|filter_|compact|concat|merge|switch)?map(?:values|keys|notnull|indexed|to\w+)?!?
    (?:for_?|reverse_|find_)each\w* each\w* filter(?:not)?!? reduce\w* fold\w* inject select!?
    reject!? collect\w* detect find(?:_?(?:last|index|all))* some every any\?? all\? none\?? sum
    count from (?:to)?u?sort(?:ed)?!? (?:sort|sorted|group|key|min|max|uniq|order|count|sum)_?by!?
    slice\w* times upto downto step loop zip partition (?:take|drop)_?while transform\w*!? refine
    array_\w+ preg_\w+ replace(?:all)? g?sub!? scan tap also apply with use?ing promise
    open chdir glob synchroniz\w+ \w+_(?:eval|exec) included extended prepended class_methods new
    draw define require(?:js)? \$ jquery ready"""
)
# It runs the function later, once: control flow in a function, but a job of its own outside.
DEFERRED = _any_of(
    r"""then catch finally done fail always set(?:timeout|interval|immediate) \$?nexttick
    requestanimationframe (?:read|write)\w* exec\w* query fetch \$*eval\w* \w*transaction"""
)
GROUP = _any_of(
    r"""[fx]?describe [fx]?context suite feature shared_(?:examples\w*|context) namespace group"""
)
TEST = _any_of(r"[fx]?it x?test subtest specify scenario")
# As in `it.only` and `describe.each`.
MODIFIER = _any_of(r"only skip each concurrent serial parallel failing todo (?:skip|run)if")
HTTP = _any_of(r"get post put patch delete del head options all any")
ROUTE = _any_of(r"route handle(?:func)? use match ws map(?:get|post|put|patch|delete)")
LISTENER = _any_of(r"\$?on once one add(?:event)?listener \$?watch command task")
# It keeps the function for later, whatever comes before it in the arguments.
REGISTERING = _any_of(
    r"""\$?on(?:(?-i:[A-Z_])\w+)? once one add\w*(?:listener|handler|hook|action|filter|route)
    \$?watch\w* use\w*effect use register\w* subscribe listen command action task hook middleware
    handle(?:func|r)? (?:before|after|around)\w* (?:dbl)?click submit change key(?:up|down|press)"""
)
# It makes a function out of the one that it is given.
WRAPPER = _any_of(
    r"""memo(?:ize)? forwardref usecallback observer debounce throttle once cache deprecate
    asynchandler catchasync computed"""
)
# It defines a member, which its string or symbol names.
DEFINER = _any_of(r"_*define_?(?:getter|setter|(?:singleton_)?method)_* macro")
# A link of a chain that names what a later link handles.
NAMING = _any_of(r"route command path prefix task")
