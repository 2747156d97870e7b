import { quoteWord } from "../../util/quote";
import type { CommandSyntax } from "./syntax";

const offer = (words: readonly string[]): string => `words=${quoteWord(words.join(" "))}`;

const valueCases = ({ name, options }: CommandSyntax): string[] =>
  options.flatMap(({ spellings, value }) =>
    value ? `${spellings.map((option) => `'${name} ${option}'`).join(" | ")}) ${offer(value.choices)} ;;` : [],
  );

const wordCases = ({ name, options, operands }: CommandSyntax): string[] => [
  `'${name} -'*) ${offer(options.flatMap(({ spellings }) => spellings))} ;;`,
  `'${name} '*) ${offer(operands.flatMap(({ choices }) => choices))} ;;`,
];

/** Where it offers no words, bash completes file names. It runs in bash 3.2, and needs no other package. */
export const bashScript = (program: CommandSyntax, commands: readonly CommandSyntax[]): string => `_pdp() {
  local word=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]} words= IFS=$' \\n'
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=\${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    case $word in
      -*) ${offer(program.options.flatMap(({ spellings }) => spellings))} ;;
      *) ${offer(commands.map(({ name }) => name))} ;;
    esac
  else
    case "\${COMP_WORDS[1]} $previous" in
      ${commands.flatMap(valueCases).join("\n      ")}
      *)
        case "\${COMP_WORDS[1]} $word" in
          ${commands.flatMap(wordCases).join("\n          ")}
        esac
        ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _pdp pdp
`;
