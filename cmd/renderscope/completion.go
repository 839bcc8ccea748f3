package main

import (
	"github.com/spf13/cobra"
)

func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a shell's completion script",
		Long: `Print the script that completes commands, flags, their values and table names.
SHELL is bash, zsh, fish or powershell.`,
		Example: `  source <(renderscope completion bash)
  renderscope completion zsh > "${fpath[1]}/_renderscope"
  renderscope completion fish > ~/.config/fish/completions/renderscope.fish`,
		Args:                  exactly("SHELL"),
		ValidArgs:             []string{"bash", "zsh", "fish", "powershell"},
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root, out := cmd.Root(), cmd.OutOrStdout(); args[0] {
			case "bash":
				return written(root.GenBashCompletionV2(out, true))
			case "zsh":
				return written(root.GenZshCompletion(out))
			case "fish":
				return written(root.GenFishCompletion(out, true))
			case "powershell":
				return written(root.GenPowerShellCompletionWithDesc(out))
			}
			return usagef("unknown shell %q: use bash, zsh, fish or powershell", args[0])
		},
	}
}

// completeWith offers fixed values for a flag that cmd has.
func completeWith(cmd *cobra.Command, flag string, directive cobra.ShellCompDirective, values ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)); err != nil {
		panic(err) // the flag is misspelled
	}
}
