"""A `queue.Queue`, or one of its kin, that is made within a call. No other thread sees it, so it needs no locks."""

from queue import Queue
from typing import Any

from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import Unusable, Value
from fewest.compiler.types.numeric.numbers import unsupported_unless

LEFT_OUT = Unusable("keeping a Queue that a call has made, or using its locks", "use a deque or heapq")
_left_out = primitive(lambda b: Value(LEFT_OUT))


@implements(Queue.__init__)
def _initialize(self: Any, maxsize: int = 0) -> None:
    unsupported_unless(maxsize <= 0)
    self.maxsize = maxsize
    self._init(maxsize)
    self.mutex = self.unfinished_tasks = _left_out()  # so that Python never gets a queue that lacks them


@inlined
def _unshared(queue: Any) -> Any:
    unsupported_unless(not hasattr(queue, "not_empty"))
    return queue


@implements(Queue.put)
def _put(self: Any, item: Any, block: bool = True, timeout: None = None) -> None:
    _unshared(self)._put(item)


@implements(Queue.get)
def _get(self: Any, block: bool = True, timeout: None = None) -> Any:
    unsupported_unless(_unshared(self)._qsize() > 0)
    return self._get()


implements(Queue.qsize)(lambda self: _unshared(self)._qsize())
implements(Queue.empty)(lambda self: not _unshared(self)._qsize())
