#include <array>

#include "tuner/cli/subcommand.h"

namespace tunewright::inline cli {
namespace {

constexpr std::string_view kBashScript = R"sh(_tunewright() {
  local words=() word glued='' lines line
  # Bash splits words at = and :, and completes only the last piece.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ ${#words[@]} -gt 0 && (-n $glued || $word == [=:]) ]]; then
      words[${#words[@]} - 1]+=$word
    else
      words+=("$word")
    fi
    glued=
    [[ $word != [=:] ]] || glued=yes
  done
  mapfile -t lines < <("${1/#\~/$HOME}" internal-complete "${words[@]}" 2>/dev/null)
  COMPREPLY=()
  if [[ ${lines[0]-} == files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$2")
  fi
  for line in "${lines[@]:1}"; do
    word=${line%%$'\t'*}
    COMPREPLY+=("${word#*=}")
  done
}
complete -F _tunewright tunewright
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef tunewright
_tunewright() {
  local -a lines offers
  local line result=1
  lines=("${(@f)$(${~words[1]} internal-complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  compset -P '--[^=]#='
  for line in "${(@)lines[2,-1]}"; do
    offers+=("${${line%%$'\t'*}#*=}${${line#*$'\t'}:+:${line#*$'\t'}}")
  done
  _describe word offers && result=0
  [[ $lines[1] == files ]] && _files && result=0
  return result
}
if [[ $funcstack[1] == _tunewright ]]; then _tunewright "$@"; else compdef _tunewright tunewright; fi
)sh";

constexpr std::string_view kFishScript = R"sh(function __tunewright_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    set -l lines ($program internal-complete $words[2..] "$typed" 2>/dev/null)
    if test "$argv" = files
        test "$lines[1]" = files
    else
        string join -- \n $lines[2..]
    end
end
complete --command tunewright --no-files --arguments '(__tunewright_offers)'
complete --command tunewright --condition '__tunewright_offers files' --force-files
)sh";

struct CompletionCommand {
  static constexpr std::array<std::string_view, 3> kShells{"bash", "zsh", "fish"};
  static constexpr std::array kScripts{kBashScript, kZshScript, kFishScript};
  std::size_t shell = 0;

  void declare(Options& options) {
    options
        .add_choice(
            "shell", "shell", kShells, [this](std::size_t i) { shell = i; },
            "The shell to complete in")
        .required();
    options.example(
        "tunewright completion bash > ~/.local/share/bash-completion/completions/tunewright",
        "For bash");
    options.example("tunewright completion zsh > ~/.zfunc/_tunewright",
                    "For zsh, with that folder in $fpath");
    options.example("tunewright completion fish > ~/.config/fish/completions/tunewright.fish",
                    "For fish");
  }

  ExitStatus run(Console& console) const {
    const std::string script(kScripts.at(shell));
    Json::Value json;
    json["script"] = script;
    console.print(json, script);
    return ExitStatus::success;
  }
};

const Subcommand<CompletionCommand> kCompletion(
    "completion", "Print a script with which a shell completes these commands");

}  // namespace
}  // namespace tunewright::inline cli
