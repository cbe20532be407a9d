"""A rule and its negation, in other languages than English."""

import pytest
from world import write


def rules(world, one, other):
    write(world.project_file, f"- {one}\n")
    write(world.index, f"- {other}\n")
    return {finding["rule"] for finding in world.json("check")}


@pytest.mark.parametrize(
    ("rule", "negation"),
    [
        ("使用 pnpm 安装项目的全部依赖。", "不要使用 pnpm 安装项目的全部依赖。"),
        ("提交之前必须运行全部的单元测试。", "提交之前不需要运行全部的单元测试。"),
        ("可以直接把代码推送到主分支。", "禁止直接把代码推送到主分支。"),
        ("請在週五部署到正式環境。", "請勿在週五部署到正式環境。"),
        ("依存関係のインストールには pnpm を使う。", "依存関係のインストールには pnpm を使わない。"),
        ("生成されたファイルをコミットしてください。", "生成されたファイルをコミットしないでください。"),
        ("本番のデータベースを直接変更しなければならない。", "本番のデータベースを直接変更してはいけない。"),
        ("必ず金曜日に本番へデプロイします。", "金曜日に本番へデプロイしません。"),
        ("テストでモックを使用する。", "テストでモックの使用は禁止です。"),
        ("프로젝트의 모든 의존성은 pnpm으로 설치한다.", "프로젝트의 모든 의존성은 pnpm으로 설치하지 않는다."),
        ("생성된 파일을 항상 저장소에 커밋하세요.", "생성된 파일을 절대 저장소에 커밋하지 마세요."),
        ("운영 데이터베이스를 직접 수정해야 한다.", "운영 데이터베이스를 직접 수정하면 안 된다."),
        ("Используй pnpm для установки всех зависимостей.", "Не используй pnpm для установки всех зависимостей."),
        ("Всегда отправляй изменения прямо в main.", "Никогда не отправляй изменения прямо в main."),
        ("Можно менять рабочую базу данных вручную.", "Нельзя менять рабочую базу данных вручную."),
        (
            "Generierte Dateien immer in das Repository einchecken.",
            "Generierte Dateien nie in das Repository einchecken.",
        ),
    ],
)
def test_a_rule_and_its_negation_are_a_conflict_and_no_duplicate(world, rule, negation):
    assert rules(world, rule, negation) == {"conflict"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("所有迁移脚本都必须经过第二个人审核之后才能合并。", "所有迁移脚本必须经过第二个人审核之后才能合并。"),
        ("不要直接把没有测试的代码推送到远程的主分支。", "禁止直接把没有测试的代码推送到远程的主分支。"),
        ("合并之前运行全部的单元测试", "每一次合并之前运行全部的单元测试和检查"),
        ("生成されたファイルをリポジトリにコミットしない。", "生成されたファイルをリポジトリにコミットしないこと。"),
    ],
)
def test_two_wordings_of_one_rule_are_duplicates(world, one, other):
    assert rules(world, one, other) == {"duplicate"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "所有前端代码都必须经过第二个人审核才能合并到主分支。",
            "所有后端代码都必须经过第二个人审核才能合并到主分支。",
        ),
        ("所有迁移脚本必须经过第二个人审核之后才能合并。", "所有的迁移脚本不需要经过第二个人审核之后才能合并。"),
        (
            "マージの前にすべての単体テストと結合テストを実行する。",
            "マージの後にすべての単体テストと結合テストを実行する。",
        ),
        ("Всегда запускай все тесты перед каждым коммитом.", "Не запускай все тесты перед каждым новым коммитом."),
    ],
)
def test_rules_that_say_different_things_are_no_duplicates(world, one, other):
    assert "duplicate" not in rules(world, one, other)
