package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/renderscope/renderscope/internal/export"
	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/terminal"
	"github.com/renderscope/renderscope/scope"
)

type exportCommand struct{ format, match, output string }

func newExportCommand() *cobra.Command {
	var c exportCommand
	cmd := &cobra.Command{
		Use:   "export FILE TABLE",
		Short: "Write a table of a crawl as CSV or JSON Lines",
		Long: `Write one table of a crawl file, also while the crawl runs. The tables are:

` + describeTables() + `

A status or line that does not exist is null in JSON Lines and empty in CSV.
JSON Lines keeps text exactly. CSV spells out control characters, and puts an
apostrophe before text that a spreadsheet would run as a formula.`,
		Example: `  renderscope export example.com.crawl urls -o urls.csv
  renderscope export example.com.crawl links --match '/blog/*'
  renderscope export example.com.crawl requests --format jsonl | jq .url`,
		Args:              exactly("FILE", "TABLE"),
		ValidArgsFunction: completeExport,
		RunE:              c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.format, "format", "", "the `FORMAT`, csv or jsonl (default: by the ending of -o, or else csv)")
	flags.StringVar(&c.match, "match", "", "keep rows with a URL that matches `PATTERN`: '/blog/*', contains:TEXT or regex:EXPR")
	flags.StringVarP(&c.output, "output", "o", "", "write to `FILE` instead of standard output")
	completeWith(cmd, "format", cobra.ShellCompDirectiveNoFileComp, export.Formats()...)
	completeWith(cmd, "match", cobra.ShellCompDirectiveNoFileComp)
	return cmd
}

func describeTables() string {
	var parts []string
	for _, table := range export.Tables() {
		parts = append(parts, fmt.Sprintf("  %-10s %s\n%s", table.Name, table.About, paragraph(strings.Repeat(" ", 13),
			strings.Join(table.Columns, ", ")+"; --match tries "+strings.Join(table.Matched, " and "))))
	}
	return strings.Join(parts, "\n")
}

func completeExport(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var tables []cobra.Completion
	switch len(args) {
	case 0:
		return []cobra.Completion{"crawl"}, cobra.ShellCompDirectiveFilterFileExt
	case 1:
		for _, table := range export.Tables() {
			tables = append(tables, cobra.CompletionWithDesc(table.Name, table.About))
		}
	}
	return tables, cobra.ShellCompDirectiveNoFileComp
}

func (c *exportCommand) run(cmd *cobra.Command, args []string) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	table, err := export.Find(args[1])
	if err != nil {
		return usage(err)
	}
	options, err := c.options()
	if err != nil {
		return usage(err)
	}
	file, err := store.Open(ctx, args[0])
	if err != nil {
		return fileError(err)
	}
	defer file.Close()

	if c.output == "" || c.output == "-" {
		stop() // There is nothing to clean up, and a write to a full pipe would not notice the context.
		_, err := table.Write(cmd.Context(), cmd.OutOrStdout(), file, options)
		return written(err)
	}
	var rows int
	err = writeResult(ctx, c.output, func(w io.Writer) (err error) {
		rows, err = table.Write(ctx, w, file, options)
		return err
	})
	if err == nil {
		terminal.New(cmd.ErrOrStderr()).Notice(fmt.Sprintf("Wrote %s to %s", terminal.Plural(rows, "row"), c.output))
	}
	return err
}

func (c *exportCommand) options() (options export.Options, err error) {
	if c.match != "" {
		pattern, err := scope.ParsePattern(c.match)
		if err != nil {
			return options, fmt.Errorf("--match: %w", err)
		}
		options.Match = pattern.Match
	}
	options.Format, err = export.ChooseFormat(c.format, c.output)
	return options, err
}
