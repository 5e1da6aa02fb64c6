"""Rent or buy: start with tables that cost next to nothing, and get larger ones once the work would repay them."""

from collections import defaultdict

from fewest.limits.limiter import UNMETERED_BYTES, Limiter, Limits
from fewest.parallel.threads import ThreadPool
from fewest.tiles.compiling import SEARCHING, SURVEYING
from fewest.tiles.tuned import loading
from fewest.tiles.tuned.plans import Kind, TablePlan, plans_for

SPEEDUP_PER_TILE = 3.5  # about what one more tile in each pattern does for a search
LOAD_SECONDS_PER_BYTE = 1e-9
LEAST_BUILD_SECONDS = 0.1  # the edges and the pruning automaton

# The seconds of search in this process, so that many small calls add up as a batch does.
_rent_paid: dict[Kind, float] = defaultdict(float)


def untimed(limits: Limits) -> Limiter:
    """For preparing tables that are not charged to one board's time."""
    return Limiter(max_memory=limits.get("max_memory"), progress=limits.get("progress"))


class TableSizer:
    """The plan in use for one kind of puzzle. Unless the search is `local`, the workers get the tables themselves."""

    def __init__(self, kind: Kind, workers: int, local: bool, limits: Limits) -> None:
        self.workers, self.local = workers, local
        self.held = loading.in_memory(kind) if local else None
        self.plans = plans_for(kind)
        limiter = untimed(limits)
        ready = [plan for plan in self.plans if self._is_ready(plan)]
        self.plan = next((plan for plan in reversed(ready) if self.fits(plan, limiter)), self.plans[0])
        self.seconds, self.boards = 0.0, 0  # searched, and finished, with this plan
        self.prices = {plan: self._price(plan) for plan in self.plans if plan.strength > self.plan.strength}

    def start(self, limits: Limits) -> float:
        """Get the search and the first tables, and return the seconds that went to compiling, within the limits."""
        if not self.local or (self.held and self.held.plan == self.plan):
            return 0
        with Limiter(**limits) as timed:
            compile_seconds = timed.elapsed if SEARCHING.prepare(timed) else 0
        with untimed(limits) as limiter:
            if not loading.is_cached(self.plan):
                limiter.check(more_bytes=int(self.plan.memory(building=True)))
            self.upgrade(self.plan, limiter)
        return compile_seconds

    def record(self, seconds: float, boards: int) -> None:
        self.seconds += seconds
        self.boards += boards
        _rent_paid[self.plan.kind] += seconds

    def worthwhile_upgrade(self, boards_left: int, seconds_left: float, limiter: Limiter) -> TablePlan | None:
        """The plan that would finish soonest, if the work ahead is like the work so far and no less than it."""
        if not self.prices:
            return None
        # The first few boards say little about the rest, so the estimate counts on some easy ones too.
        work = max(_rent_paid[self.plan.kind], self.seconds / (self.boards + 8) * boards_left)
        work = min(work, seconds_left * self.workers)
        totals = {
            plan: price + work / SPEEDUP_PER_TILE ** (plan.strength - self.plan.strength)
            for plan, price in self.prices.items()
            if price < work and price < seconds_left * self.workers / 2
        }
        for plan in sorted(totals, key=totals.__getitem__):
            if totals[plan] < work:
                if self.fits(plan, limiter):
                    return plan
                del self.prices[plan]
        return None

    def upgrade(self, plan: TablePlan, limiter: Limiter) -> None:
        def poll(done: float | None) -> None:
            limiter.check()
            limiter.report(stage=f"preparing {plan.kind.grid} tables", fraction=done)

        if self.local:
            if plan.collection:
                SURVEYING.prepare(limiter)
            self.held = loading.load(plan, ThreadPool(self.workers, poll))
        self.plan, self.seconds, self.boards = plan, 0.0, 0
        self.prices = {larger: price for larger, price in self.prices.items() if larger.strength > plan.strength}

    def _is_ready(self, plan: TablePlan) -> bool:
        """Most boards are solved in less time than a collection takes to read, so that too must pay first."""
        is_held = self.held is not None and self.held.plan == plan
        return is_held or (not (plan.collection and self.local) and loading.is_cached(plan))

    def _price(self, plan: TablePlan) -> float:
        """In seconds of one worker. All wait while tables load. Local ones share a build; remote ones do not."""
        building = sum(table.build_seconds for table in loading.missing(plan))
        building += LEAST_BUILD_SECONDS * bool(building)
        reading = plan.memory(building=False) * LOAD_SECONDS_PER_BYTE
        return reading * self.workers + building * (1 if self.local else self.workers)

    def fits(self, plan: TablePlan, limiter: Limiter) -> bool:
        if self.held and self.held.plan == plan:
            return True
        size = plan.memory(building=not loading.is_cached(plan))
        return size < min(UNMETERED_BYTES, limiter.max_memory / 2) or size < limiter.spare_memory()
