# typed: strict
# frozen_string_literal: true

# Installs the programs of a release.
class Harness < Formula
  desc "@DESCRIPTION@"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    on_arm do
      url "@URL@/harness-@VERSION@-aarch64-apple-darwin.tar.gz"
      sha256 "@aarch64-apple-darwin@"
    end
    on_intel do
      url "@URL@/harness-@VERSION@-x86_64-apple-darwin.tar.gz"
      sha256 "@x86_64-apple-darwin@"
    end
  end

  on_linux do
    on_arm do
      url "@URL@/harness-@VERSION@-aarch64-unknown-linux-gnu.tar.gz"
      sha256 "@aarch64-unknown-linux-gnu@"
    end
    on_intel do
      url "@URL@/harness-@VERSION@-x86_64-unknown-linux-gnu.tar.gz"
      sha256 "@x86_64-unknown-linux-gnu@"
    end
  end

  def install
    bin.install Dir["bin/*"]
    doc.install Dir["docs/*"]
    generate_completions_from_executable bin/"harness", "completions"
  end

  def caveats
    <<~EOS
      To wire your agents, run: harness install && harness doctor
      Before you remove this formula, run: harness uninstall
    EOS
  end

  test do
    system bin/"harness", "install", "--host", "claude"
    assert_match "#{opt_bin}/harness-guard", (testpath/".claude/settings.json").read
  end
end
