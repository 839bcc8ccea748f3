package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/renderscope/renderscope/config"
	"github.com/renderscope/renderscope/internal/crawl"
	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/terminal"
	"github.com/renderscope/renderscope/scope"
)

type crawlCommand struct {
	output               string
	resume, fresh, quiet bool
}

func newCrawlCommand() *cobra.Command {
	var c crawlCommand
	cmd := &cobra.Command{
		Use:   "crawl [URL...]",
		Short: "Crawl a site into a crawl file",
		Long: `Crawl a site in Chrome, save it in a crawl file and print a summary. A URL needs
no scheme. Flags beat RENDERSCOPE_* variables, which beat the settings file.

An existing file needs --resume or --fresh. --resume starts from the settings
stored in the file; secrets are not stored, so give them again. --fresh keeps
the earlier crawl beside the file until the run ends, and puts it back if the
new one gets no page.

The first Ctrl-C or SIGTERM finishes the open pages, and the second stops at
once. Either way the crawl can be resumed.`,
		Example: `  renderscope crawl example.com
  renderscope crawl example.com --include '/blog/*' --max-pages 500
  renderscope crawl -c site.yaml -o monday.crawl --intensity 4 --no-images
  renderscope crawl example.com --connect-to 'example.com=127.0.0.1:8443'
  renderscope crawl --resume -o example.com.crawl`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "the crawl `FILE` (default: HOST.crawl)")
	flags.BoolVar(&c.resume, "resume", false, "go on with the crawl in the file")
	flags.BoolVar(&c.fresh, "fresh", false, "replace the crawl in the file")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "show no progress and no notices")
	completeWith(cmd, "output", cobra.ShellCompDirectiveFilterFileExt, "crawl")
	addSettingsFlags(cmd)
	return cmd
}

func (c *crawlCommand) run(cmd *cobra.Command, args []string) error {
	open := c.create
	switch {
	case c.resume && c.fresh:
		return usagef("--resume goes on with a crawl and --fresh replaces it; choose one")
	case c.resume:
		open = c.reopen
	}
	progress := terminal.New(cmd.ErrOrStderr()).Progress()
	stop := make(chan struct{})
	ctx, endWatch := watchInterrupts(cmd.Context(), func() {
		close(stop)
		progress.Notice("Finishing the open pages. Press Ctrl-C again to stop at once.")
	})
	defer endWatch()

	file, err := open(cmd, args)
	if err != nil {
		return err
	}
	showWarnings(progress.Screen, file.settings)
	summary, outcome := c.crawl(ctx, file, stop, progress)
	kept, err := file.finish(cmd.Context(), outcome)
	switch {
	case err != nil, outcome != nil && !interrupted(outcome):
		return errors.Join(outcome, err)
	case !kept:
		return exitError{fmt.Errorf("interrupted before the first page; %s was left as it was", file.Path()), exitInterrupted}
	}
	if err := showSummary(cmd, file.Path(), summary, outcome != nil); err != nil || outcome == nil {
		return err
	}
	return exitError{fmt.Errorf("interrupted; go on with:\n  %s", resumeCommand(file)), exitInterrupted}
}

func interrupted(err error) bool {
	return errors.Is(err, crawl.ErrInterrupted) || errors.Is(err, context.Canceled)
}

func (c *crawlCommand) crawl(ctx context.Context, file *crawlFile, stop <-chan struct{}, progress *terminal.Progress) (crawl.Summary, error) {
	options, err := crawlOptions(file.settings)
	if err != nil {
		return crawl.Summary{}, err
	}
	tools, err := openTools(ctx, file.settings)
	if err != nil {
		return crawl.Summary{}, err
	}
	defer tools.Close()
	file.stamp(tools)

	options.File, options.Stop = file.Writer, stop
	options.Visitor, options.Fetcher, options.Concurrency = tools.visitor, tools.client, tools.concurrency()
	options.Adopt = func(url string) {
		if err := tools.adopt(url); err != nil {
			progress.Warning(fmt.Sprintf("%s gets no credentials: %v", url, err))
		}
	}
	if !c.quiet {
		progress.Start()
		defer progress.Stop()
		options.Notice = progress.Notice
		options.Progress = func(p crawl.Progress) {
			progress.Update(terminal.Counts{Done: p.Done, Queued: p.Queued, Errors: p.Errors})
		}
	}
	return crawl.Run(ctx, options)
}

// crawlOptions fills in the options that follow from the settings alone.
func crawlOptions(s *config.Settings) (crawl.Options, error) {
	rules, err := scope.New(s.ScopeOptions())
	return crawl.Options{
		Rules:           rules,
		Start:           s.Start.Texts(),
		Seeds:           s.Seeds.Texts(),
		URLList:         s.URLList.Texts(),
		Intensity:       s.Network.Intensity,
		MaxPages:        s.Limits.Pages,
		MaxPagesPerHost: s.Limits.PagesPerHost,
		Robots: crawl.Robots{
			Agent:          s.Robots.Agent,
			Ignore:         !s.Robots.Obey,
			IgnoreNoIndex:  !s.Robots.NoIndex,
			IgnoreNoFollow: !s.Robots.NoFollow,
		},
	}, usage(err)
}

func showSummary(cmd *cobra.Command, path string, summary crawl.Summary, stopped bool) error {
	view := &terminal.Crawl{File: path, Summary: summary.Summary, Visited: summary.Visited, Elapsed: summary.Elapsed, Interrupted: stopped}
	if !stopped { // Whoever interrupts a large crawl does not want to wait for a pass over it.
		file, err := store.Open(cmd.Context(), path)
		if err != nil {
			return err
		}
		defer file.Close()
		for url, err := range file.URLs(cmd.Context()) {
			if err != nil {
				return err
			}
			view.Add(url)
		}
	}
	terminal.New(cmd.OutOrStdout()).Summary(view)
	return nil
}

// resumeCommand repeats --chrome, the one flag that is neither stored nor secret.
func resumeCommand(file *crawlFile) string {
	args := []string{"crawl", "--resume", "-o", file.Path()}
	if file.settings.Source("render.chrome") == "--chrome" {
		args = append(args, "--chrome", file.settings.Render.Chrome)
	}
	return terminal.Command(args...)
}
