"""Whatever happens around a task, "done" holds in a clone, names all that differs, and shows no secret."""

import shlex

import pytest

from support.days import CHECK, REPAIR, SCOPE, SECRETS, UNIGNORE, Day


class TaskDay(Day):
    def begin(self):
        flags = f"--scope {SCOPE} --forbid .env --commits --no-proof --check {shlex.quote(CHECK)}"
        self.task = self.agents(f"intake --solo --goal Work {flags}").ok()["task"]

    def lead(self, line, **options):
        return self.agents(f"{line} --task {self.task}", **options)

    def amend(self, flags):
        self.lead(f"amend {flags}").ok()

    def paste_a_secret(self):
        self.lead(f"amend --timeout 600 --why 'Logging in with {self.chance.choice(SECRETS)} is slow'").ok()

    def close(self, gap):
        """Does only what the gap asks for, so that whatever the tool overlooks stays for the oracle to find."""
        match gap["code"]:
            case "check-stale" | "check-missing":
                self.check()
            case "check-failed":
                self.shell(REPAIR)
            case "ignored-file":
                self.shell(UNIGNORE)
            case "no-change":
                self.work()
            case "out-of-scope":
                self.lead(f"amend --why Mine --theirs {shlex.quote(gap['subject'])}").ok()
            case _:
                pytest.fail(str(gap))

    def finalize(self):
        for _ in range(15):
            answer = self.lead("finalize")
            if not answer.status:
                return self.read(answer["receipt"])
            self.close(answer["gaps"][0])
        pytest.fail(answer.text)


@pytest.mark.parametrize("seed", range(10))
def test_every_day_ends_in_a_true_done(tmp_path, seed):
    day = TaskDay(tmp_path, seed)
    for move in day.chance.choices([day.edit, day.hide, day.task_comes_or_goes], k=day.chance.randrange(3)):
        move()
    day.begin()
    day.work()
    moves = [day.edit, day.hide, day.check, day.rebase, day.start_again, day.paste_a_secret]
    during_a_check = [day.edit_during_a_check, day.stash_during_a_check]
    for move in day.chance.choices([*moves, *during_a_check, *[day.task_comes_or_goes] * 2], k=5):
        move()
    day.chance.choice(during_a_check)()  # Last, since any later edit would make a false pass stale.

    receipt = day.finalize()
    day.lead("report --format html --logs", as_json=False).ok()
    day.lead("report --logs", as_json=False).ok()
    day.assert_true_in_a_clone(receipt)
    day.assert_no_secret_shown(receipt)
