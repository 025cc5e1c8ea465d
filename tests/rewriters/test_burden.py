"""A whole value is a use unless something shows that it is not. Each row has one retiring ID, written as `ID`."""

import re

import pytest

from tests.helpers.engine import plan_of, rewritten

OLD, NEW = "claude-3-haiku-20240307", "claude-haiku-4-5-20251001"
ASK = "import anthropic\ndef ask(name): anthropic.Anthropic().messages.create(model=name, max_tokens=9, messages=[])\n"
PROXY = f"model_list:\n  - model_name: ID\n    litellm_params:\n      model: anthropic/{NEW}\n"

IN_USE = {
    "a constant with no telling name": ("a.py", 'SUMMARISER = "ID"'),
    "an argument of an unknown function": ("a.js", 'import { ask } from "kit";\nawait ask(text, "ID");'),
    "a key of a config file": ("bot.yaml", "tasks:\n  summarise: ID"),
    "a field in another language": ("a.go", 'package a\nvar tiers = Tiers{Cheap: "ID"}'),
    "a variable of a script": ("run.sh", 'WRITER="ID"'),
    "a schema's default": ("env.ts", 'const env = z.object({ AI_MODEL: z.string().default("ID").describe("x") });'),
    "a class method that loads it": ("a.py", 'from kit import Chat\nbot = Chat.from_pretrained("ID")'),
    "a gateway's list in a request": ("a.ts", 'post(url, { models: ["anthropic/ID", "x/y"], messages });'),
    "a gateway's list in an extra body": ("a.py", 'ask(extra_body={"models": ["x/y", "anthropic/ID"]})'),
    "a list that is tried in order": ("a.py", 'MODEL_PRIORITY = ["ID", "b"]'),
    "a config's list of one": ("bot.yaml", "models:\n  - ID"),
    "a value of a table that reaches a request": ("a.py", ASK + 'IDS = {"claude-3-haiku": "ID"}\nask(IDS[input()])'),
    "a field of a keyed row that is read": (
        "a.py",
        'import kit\nROWS = {"claude-3-haiku": {"id": "ID"}}\nkit.run(model=ROWS[input()]["id"])',
    ),
    "what a table puts in another model's place": ("app.json", '{"replacements": {"gemini-1.5-pro": "ID"}}'),
    "a member of an enum that is the default": (
        "a.py",
        'from enum import Enum\nclass M(str, Enum):\n    HAIKU_3 = "ID"\n    B = "b"\ndefault_model = M.HAIKU_3',
    ),
    "the first of a list that is the default": ("a.js", 'const ALL = ["ID", "b"];\nexport const model = ALL[0];'),
    "a workflow node's setting with its label": (
        "flow.json",
        '{"a": {"model": {"value": "ID", "cachedResultName": "Claude 3 Haiku"}}, "b": {"value": 1}, "value": 2}',
    ),
    "a column's default in the database": ("t.py", 'model = Column(String(64), server_default="ID")'),
    "a script that only has test in its name": ("scripts/test_key.py", ASK + 'ask("ID")'),
    "a shell script with test in its name": ("smoke-test.sh", 'MODEL="ID"'),
    "a workflow with test in its name": (".github/workflows/test-bot.yml", "env:\n  MODEL: ID"),
    "the new side of a migration": ("a.py", 'OLD_MODEL = "x"\nNEW_MODEL = "ID"\ndb.run("... WHERE m = ?", OLD_MODEL)'),
    "what a statement writes": ("a.py", 'db.execute("UPDATE t SET model = ? WHERE id = ?", ("ID", 1))'),
    "what an update writes": ("a.js", 'await bots.updateMany({ plan: "free" }, { $set: { model: "ID" } });'),
    "a legacy model that is still sent": ("a.py", ASK + 'LEGACY_MODEL = "ID"\nif x == LEGACY_MODEL: ask(LEGACY_MODEL)'),
    "a default that an answer gives to a page": ("a.js", 'app.get("/", (q, res) => res.json({ defaultModel: "ID" }));'),
    "a setting with a key and a title": ("a.py", 'form = [Text("api_model", "API Model", "ID"), Text("key", "Key")]'),
    "a row that is saved with a status": ("a.js", 'db.bot.create({ data: { model: "ID", status: "active" } });'),
    "a Prisma default": ("schema.prisma", 'model Bot {\n  model String @default("ID")\n  usage Int @default(0)\n}'),
    "a proxy's real model": ("proxy.yaml", "model_list:\n  - model_name: main\n    litellm_params:\n      model: ID"),
}
NOT_IN_USE = {
    "the old side of a statement": ("a.py", 'db.execute("UPDATE t SET model = ? WHERE model = ?", (new, "ID"))'),
    "the old side, by a constant": (
        "a.py",
        'MODEL = "ID"\ndb.execute("UPDATE t SET m = %s WHERE m = %s", [new, MODEL])',
    ),
    "the old side of an update": ("a.js", 'const FROM_MODEL = "ID";\nbots.updateMany({ model: FROM_MODEL }, change);'),
    "the old side of a query": ("a.py", 'RETIRED_MODEL = "ID"\nBot.objects.filter(model=RETIRED_MODEL).update(x=1)'),
    "the old side of a replacement": ("a.js", 'const oldModel = "ID";\nsave(text.replaceAll(oldModel, next));'),
    "the old side beside the new": ("move.sh", 'OLD_MODEL="ID"\nNEW_MODEL="b"\nsed -i "s/$OLD_MODEL/$NEW_MODEL/" f'),
    "the old side in config": ("upgrades.yaml", "model:\n  from: ID\n  to: b"),
    "a constant that saved settings are moved off": (
        "a.ts",
        'const V1_MODEL = "ID";\nexport function up(s) { if (s.model === V1_MODEL) { s.model = next; } }',
    ),
    "the same in Go": (
        "a.go",
        'package a\nconst legacyModel = "ID"\nfunc f(m string) bool { return m == legacyModel }',
    ),
    "a Liquibase change set": ("db/001.yaml", "databaseChangeLog:\n  - column:\n      name: model\n      value: ID"),
    "a Flyway script": ("sql/V2__bots.sql", "update bots set model = 'ID';"),
    "a snapshot of Entity Framework": ("Data/AppModelSnapshot.cs", 'class A { void B() { var model = "ID"; } }'),
    "a database's dump": ("dump.sql", "--\n-- PostgreSQL database dump\n--\nupdate bots set model = 'ID';"),
    "a proxy's group": ("proxy.yaml", PROXY + "general_settings:\n  completion_model: ID"),
    "a label in an answer": ("a.py", 'from flask import jsonify\ndef f(): return jsonify({"model": "ID", "text": t})'),
    "a field of a log record": ("a.py", 'import json\nprint(json.dumps({"model": "ID"}))'),
    "a logger's extra field": ("a.py", 'log.info("asked", extra={"model": "ID"})'),
    "a metric's label": ("a.py", 'CALLS.labels(model="ID").inc()'),
    "an event that is tracked": ("a.js", 'analytics.track("asked", { model: "ID" });'),
    "a field of a result": ("a.js", 'export const done = (text) => ({ success: true, text, model: "ID" });'),
    "the model that was used": ("a.py", 'row = dict(model_used="ID")'),
    "a label of a pod": ("pod.yaml", "metadata:\n  labels:\n    model: ID"),
    "a name that is only printed": ("a.py", 'NAME = "ID"\nprint(NAME)'),
    "an icon": ("a.js", 'export const look = { icon: "ID" };'),
    "a tokenizer": ("a.py", 'from transformers import AutoTokenizer\nAutoTokenizer.from_pretrained("ID")'),
    "an entry of a map": ("a.js", 'const limits = new Map();\nlimits.set("ID", 4096);'),
    "a later item of a list whose first is the default": ("a.js", 'const ALL = ["a", "ID"];\nconst model = ALL[0];'),
    "a picker's pair": ("a.py", 'OPTIONS = [("Claude 3 Haiku - quick", "ID"), ("B", "b")]'),
    "a label in a health check": ("a.py", 'def health(): return {"status": "ok", "model": "ID"}'),
    "a case of a Swift enum": ("a.swift", 'enum Choice: String {\n    case quick = "ID"\n}'),
    "another name for a row": ("a.py", 'ROW = Model(model_name="x", max_tokens=9, aliases=["quick", "ID"])'),
    "a key in Lua": ("a.lua", 'local legacy = { ["ID"] = true }'),
    "a backup": ("a.py.orig", 'MODEL = "ID"'),
    "a trace": ("trace_2026-06-11_15.02.14.json", '{"entity": "ID"}'),
    "a real test beside the code": ("test_key.py", ASK + 'def test_it(): assert ask("ID")'),
}


def plan_for(row, folder):
    path, text = row
    return plan_of(folder, {path: re.sub(r"\bID\b", OLD, text) + "\n"})


def roles_in(plan):
    return {str(finding.role) for finding in plan.findings if OLD in finding.model_id}


@pytest.mark.parametrize("row", IN_USE.values(), ids=IN_USE)
def test_in_use(row, tmp_path):
    assert roles_in(plan_for(row, tmp_path)) == {"use"}


@pytest.mark.parametrize("row", NOT_IN_USE.values(), ids=NOT_IN_USE)
def test_not_in_use(row, tmp_path):
    plan = plan_for(row, tmp_path)
    assert roles_in(plan)
    assert "use" not in roles_in(plan), [finding.detail for finding in plan.findings]
    assert rewritten(plan) == {}


def test_a_use_that_is_only_presumed_is_never_safe(tmp_path):
    (fix,) = plan_for(IN_USE["a constant with no telling name"], tmp_path).fixes
    assert (fix.safety, [one.code for one in fix.diagnostics]) == ("review", ["presumed-use"])


@pytest.mark.parametrize("word", ["ada", "command", "gpt-9-tokenizer"])
def test_a_plain_word_or_an_unknown_id_is_not_presumed(word, tmp_path):
    assert [one for one in plan_of(tmp_path, {"a.py": f'X = "{word}"\n'}).findings if one.role == "use"] == []
