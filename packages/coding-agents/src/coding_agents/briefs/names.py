"""What people call the sections of a brief."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    """What a section holds. Where a heading joins two names, the earlier role here wins."""

    CRITERIA = auto()
    PROOF = auto()  # Criteria and commands together: "Validation and Acceptance".
    EXPECTED = auto()  # The criteria of a brief that has no others, as in a bug report; else requirements.
    MANUAL = auto()
    TESTS = auto()  # Commands, and prose that binds.
    CHECKS = auto()
    GOAL = auto()
    SCOPE = auto()
    FILES = auto()
    FORBID = auto()
    NON_GOALS = auto()
    DECISIONS = auto()
    QUESTIONS = auto()
    REQUIREMENTS = auto()
    PERMISSIONS = auto()
    STOPS = auto()
    COMMITS = auto()
    SUMMARY = auto()
    TITLE = auto()
    STATUS = auto()
    MILESTONES = auto()
    TASKS = auto()
    TEMPLATE = auto()  # Nothing below it counts, whatever its name.
    NOTES = auto()
    OTHER = auto()
    UNKNOWN = auto()


# Patterns, separated by ";" or a line break, that match a whole name as `normal` gives it. Spaces are optional.
NAMES = {
    Role.CRITERIA: """
        ((non )?functional |technical |final |product |overall )?acceptance
        acs?; criteria; done (when|means|if|criteria|definition|conditions?); dod; success
        (.* )?(acceptance|success|completion|exit) (criteri(a|on)|conditions?)(?!.*(mapping|guide|status|result))( .*)?
        (.* )?definition of done( .*)?; completion checklist
        acceptance (scenarios?|tests?|checklist|checks|requirements|gates?|cases); conditions of satisfaction
        (verification|validation|pass) criteria; measurable outcomes; (what )?(done|success) looks like; scenarios
        (this|it|we|the \\w+|this \\w+|\\w+) (is|are) (considered )?(done|complete|accepted|met) (only )?(when|if)( .*)?
        complete when; accept(ed)? when; criteria for (success|acceptance|completion)
        .*(验收|驗收|完成|成功)(标准|標準|条件|條件|准则|準則|场景|場景|清单|定义|定義); 验收; 驗收
        .*(受入れ?|受け入れ|完了|成功|達成|合格|検収)の?(条件|基準|定義|シナリオ)
        .*(인수|수용|완료|성공|승인|수락|합격) (기준|조건|정의|시나리오)
    """,
    Role.EXPECTED: """
        (expected|desired) (behaviou?rs?|outcomes?)
        (预期|期望)(行为|效果); 期待(する|される)?(動作|挙動); (기대|예상) 동작
    """,
    Role.MANUAL: "manual(ly)?( .*)?; (human|visual) (checks?|verification|review); 手[动動工].*; 人工.*; 수동.*",
    Role.TESTS: """
        (required|new|unit|integration|automated) tests; tests? (required|to add|requirements|cases); tests
        testing requirements; 测试要求; テスト要件; 必須テスト; 테스트 요구 사항
    """,
    Role.CHECKS: """
        (required |automated |final |global |local |minimum )?(validation|verification|checks?|testing)( commands?)?
        (validation|verification|test(ing)?) (plan|commands?|steps?|strategy|gates?|loop|checklist|matrix|methods?)
        (validation|verification|testing) (instructions|approach|notes|for .*); ((build|lint) (and )?){0,2}test
        verify; validate; (quick|verify|qa) commands?; quality (gates?|checks); commands? to (run|verify|validate)
        how to (test|verify|validate|check)( .*)?; run(ning)? (the )?tests; (verify|validate|test|check) with; qa
        (验证|驗證|测试|測試|检查|验收)(命令|指令|方式|方法|计划|計劃|步骤|方案); 验证; 驗證; 测试; 測試
        (検証|テスト|動作確認)(コマンド|方法|手順|計画|ゲート)?; 確認(コマンド|方法|手順)
        (검증|테스트)( (명령어?|방법|계획|절차|게이트))?
    """,
    Role.GOAL: """
        (main |primary |project |product |feature )?(goals?|objectives?); purpose; aim; mission; intent; big picture
        目标; 目標; 目的; ゴール; 목표; 목적
    """,
    Role.SCOPE: """
        (in )?scope; (files|paths) in scope; in scope (files|paths); scope of work; included; (write|edit|change) scope
        allowed (files|paths|changes); (范围|範圍)[内內]?; (修改|改动|变更)范围; (対象|変更|作業)?範囲内?; スコープ内?
        (작업 |변경 )?범위( 내)?; 포함 범위
    """,
    Role.FILES: """
        files?; paths; files? (likely |expected )?(to|you may) (change|modify|edit|touch|create|update)( .*)?
        (affected|target|owned|changed|expected|likely) (files|paths|code); file changes
        files (affected|touched|changed|involved|to be (changed|modified|created))
        (涉及|修改|变更|改动)的?(文件|路径); (対象|変更|修正)ファイル; (대상|변경|수정) 파일; 파일 변경( 계획)?
    """,
    Role.FORBID: """
        out of scope( .*)?; not in scope; (files|paths) out of scope; excluded; exclusions; not included; off limits
        forbidden( (changes|files|paths))?; (do not|don t|must not|never) (touch|change|modify|edit); non scope
        (files|paths|what) (not to|you (must|may) not|that must not) (touch|change|modify|edit); files to avoid
        protected (files|paths); (范围|範圍)之?外; 不在范围内; 不包[含括]; 禁止(修改|事项|事項)
        対象外; スコープ外; 範囲外; 変更禁止; 범위 (외|밖); 제외( (범위|사항))?; 비범위; (변경|수정) 금지
    """,
    Role.NON_GOALS: """
        (explicit )?non (goals?|objectives?); not (doing|goals); what we( a| )re not doing; won t (do|have)
        非目[标標]; 不做.*; やらないこと; 非ゴール; 비목표; 하지 않을 것
    """,
    Role.DECISIONS: """
        ((accepted|confirmed|key|design|technical|locked|agreed) )?decisions; decision log; decisions made
        clarifications; resolved questions; (已确认|关键|设计)?(决策|决定|決策)(记录)?; 決定事項; 결정( 사항)?
    """,
    Role.QUESTIONS: """
        ((open|unresolved|outstanding|remaining) )?questions; open (issues|points|decisions); unknowns; unresolved
        (待确认|待解决|未决|开放|待定)(问题|事项)?; 未(決|解決|確定)の?(事項|問題|質問)
        (미해결|미결|열린) (질문|사항|문제)
    """,
    Role.REQUIREMENTS: """
        ((non )?functional |technical |added |modified |business |performance |security |core )?requirements?
        (non )?functional; nfrs?; (technical |hard |key )?constraints; assumptions; invariants; guardrails; edge cases
        (required )?behaviou?rs?; interfaces?; users; user stor(y|ies); business rules; what changes
        (非?功能性?)?(需求|要求); [约約]束(条件)?; 用户故事
        边界情况; (非?機能)?要件; 制約(事項|条件)?; ユーザーストーリー
        (비?기능 )?요구 사항; 제약( (사항|조건))?; 사용자 스토리
    """,
    Role.PERMISSIONS: "permissions; allowed actions; approvals; 权限; 權限; 権限; 권한",
    Role.STOPS: "stop (conditions?|rules?|if|when); when to stop; escalation; (停止|中止|中断)条件; (중단|중지) 조건",
    Role.COMMITS: """
        (commit|git) (policy|rules); commits; 提交(策略|规则|政策); コミット(方針|ポリシー); 커밋 (정책|규칙)
    """,
    Role.SUMMARY: """
        (executive )?summary; overview; problem( statement)?; introduction; description; why; what; input; story; task
        (original )?task statement; motivation; 概述; 概要; 简介; 摘要; はじめに; 개요; 요약; 소개
    """,
    Role.TITLE: "title; feature; 标题; タイトル; 제목",
    Role.STATUS: "(current )?status; state; 状态; 狀態; 状態; ステータス; 상태",
    Role.MILESTONES: """
        milestones; milestone (plan|status|list); phases
        implementation phases; roadmap; 里程碑; マイルストーン; 마일스톤
    """,
    Role.TASKS: """
        progress( log)?; (implementation |sub )?(tasks|steps|checklist); to dos?; work items; plan
        (major |main |key )?deliverables
        任务(列表|清单)?; 进度; タスク(一覧)?; 進捗; 작업( 목록)?; 진행 상황
    """,
    Role.TEMPLATE: """
        (.* )?(exec)?(plan|planning|task|milestone|phase|entry|brief|spec) (template|skeleton)( .*)?; template
        (template|skeleton) (of|for) .*; (exec )?plan (format|structure); examples? (exec )?(plans?|briefs?|specs?)
        removed requirements; outcomes (and )?retrospective; retrospective; dev agent record; 模板; テンプレート; 템플릿
    """,
    Role.NOTES: """
        (\\w+ )?notes?; references?; background; examples?; links; evidence; rationale; future work; follow ups?
        next steps; 背景; 备注; 参考(资料|資料)?; 備考; 補足; 배경; 참고; 비고
    """,
    Role.OTHER: """
        context; usage; risks; glossary; dependencies; (expected )?(output|results?); owner; set up; prerequisites
        rollback; priority; estimate; due( date)?; depends on; assignee
    """,
}

_PATTERNS = {
    role: re.compile(
        "|".join(
            # Next to a wildcard, the space is what marks the end of a word.
            re.sub(r"(?<!\.\*)(?<!\\w\+) (?!\.\*)", " ?", name.strip())
            for name in re.split(r"[;\n]", names)
            if name.strip()
        )
    )
    for role, names in NAMES.items()
}
_NUMBER = re.compile(r"^\W*(?:\d+(?:\.\d+)*[a-z]?(?![a-z])|(?:[ivx]+|[a-z])[.)]|第?[一二三四五六七八九十]+[、.)章节])")
_ASIDE = re.compile(r"\(([^()]*)\)|\[[^\[\]]*\]|\{#[^{}]*\}")
_JOINER = re.compile(r"\band\b|[&/,+、・与和及と]|및")
_SUBTITLE = re.compile(r":|\s[-\u2013—]\s")
_FOR_THIS = re.compile(r" (?:for|of|in) (?:this|the current) \w+$")
LONGEST_NAME = 120


def normal(title: str) -> str:
    """A name without its number, markup, punctuation and case."""
    return " ".join(re.findall(r"[^\W_]+", _NUMBER.sub("", unicodedata.normalize("NFKC", title).casefold())))


@lru_cache(maxsize=4096)
def role_of(title: str) -> Role:
    if len(title) > LONGEST_NAME:
        return Role.UNKNOWN
    title = unicodedata.normalize("NFKC", title).casefold()
    asides = [_match(aside) for aside in _ASIDE.findall(title)]
    name, *subtitles = _SUBTITLE.split(_ASIDE.sub(" ", title))
    parts = [_match(part) for part in _JOINER.split(name)]
    if Role.CRITERIA in parts and {Role.CHECKS, Role.TESTS} & set(parts):
        return Role.PROOF
    if Role.MANUAL in asides and {Role.CHECKS, Role.TESTS} & set(parts):
        return Role.MANUAL
    whole = _match(name)
    if whole in (Role.SCOPE, Role.FILES) and any(map(_rules_out, _ASIDE.findall(title) + subtitles)):
        return Role.FORBID
    if whole is not Role.UNKNOWN:
        return whole
    if Role.UNKNOWN in parts:  # "User scenarios & testing" is no validation section; "Goal and audience" is a goal.
        parts = [parts[0], *(role for role in parts[-1:] if role is Role.CRITERIA and len(parts) == 2)]
    if not name.isascii():  # Perhaps with a translation in brackets.
        parts += asides
    return min(parts, key=lambda role: role.value)


def _rules_out(remark: str) -> bool:
    """As in "Scope (do not touch)" or "Scope: out"."""
    return _match(remark) is Role.FORBID or normal(remark) in ("out", "not allowed", "read only")


def _match(name: str) -> Role:
    name = _FOR_THIS.sub("", normal(name))
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(name)), Role.UNKNOWN)
