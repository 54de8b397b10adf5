package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/db/private"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/metrics"
)

type serveCommand struct {
	Addr      string         `help:"Where to listen. Port 0 takes a free one." default:"${addr}"`
	PublicURL string         `help:"The address that browsers use. Defaults to the listening address." placeholder:"URL"`
	Database  databaseFlags  `embed:""`
	Lease     time.Duration  `help:"How long a session lasts without word from its worker." default:"${lease}"`
	Drain     drainFlags     `embed:""`
	Email     string         `help:"The first owner, on the first run. Defaults to USER@localhost." placeholder:"ADDRESS"`
	Workspace string         `help:"The first workspace's slug, on the first run." default:"main"`
	NoWorker  bool           `help:"Don't run the local worker. There is none with --database-url or --oidc-issuer either."`
	Admission admissionFlags `embed:"" group:"Who gets in:"`
	Agents    agentFlags     `embed:"" group:"The local worker:"`

	Secrets       secretKeyFlags    `embed:"" group:"Secrets:"`
	Notifications notificationFlags `embed:"" group:"Notifications:"`
	Monitoring    monitoringFlags   `embed:"" group:"Monitoring:"`
	Retention     retentionFlags    `embed:"" group:"How many days things are kept (0 is for ever):"`
}

func (c *serveCommand) Validate() error {
	if _, _, err := net.SplitHostPort(c.Addr); err != nil {
		return fmt.Errorf("--addr %q needs a host and a port, like %s", c.Addr, defaultAddr)
	}
	if c.Lease < time.Second {
		return errors.New("--lease must be at least 1s")
	}
	return cmp.Or(checkPublicURL(c.PublicURL), c.Admission.validate(), c.Agents.validate(), c.Secrets.validate(), c.Notifications.validate(),
		c.Monitoring.validate(), c.Retention.validate())
}

func (c *serveCommand) Run(ctx context.Context, mount Mount) error {
	if paceCollector(); c.Monitoring.MetricsAddr == "" {
		runtime.MemProfileRate = 0 // nobody could read the profile
	}
	log := c.Monitoring.logger(os.Stderr)
	accounts, err := c.Admission.config()
	if err != nil {
		return err
	}
	err = c.Database.withDatabase(ctx, private.Start, func(d database) error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
		if err != nil {
			return fmt.Errorf("%w; choose another address with --addr", err)
		}
		defer listener.Close()
		publicURL := cmp.Or(strings.TrimRight(c.PublicURL, "/"), localURL(listener))

		owner, err := auth.FirstOwner(ctx, d.pool, cmp.Or(c.Email, defaultEmail()), c.Workspace)
		if err != nil {
			return err
		}
		advice, err := c.signInAdvice(ctx, d, owner, publicURL)
		if err != nil {
			return err
		}
		here := local{database: d, owner: owner.Member, url: localURL(listener), log: log}
		if d.postgres != nil {
			announcement, err := here.announce(ctx, publicURL)
			if err != nil {
				return err
			}
			defer announcement.Close()
		}

		config := server.Config{Pool: d.pool, PublicURL: publicURL, Lease: c.Lease, Log: log, AccountsConfig: accounts}
		if err := cmp.Or(c.Secrets.configure(&config, c.Database), c.Notifications.configure(&config)); err != nil {
			return err
		}
		config.Keep, config.DatabaseTimeout = c.Retention.days(), c.Monitoring.DatabaseTimeout
		if c.Monitoring.MetricsAddr != "" {
			config.Metrics = metrics.New()
			stop, err := c.Monitoring.serveMetrics(ctx, config.Metrics, log)
			if err != nil {
				return err
			}
			defer stop()
		}
		srv := server.New(config)
		mount(srv)
		fmt.Printf("Intray is listening on http://%s\n%s\n", listener.Addr(), advice)
		return c.supervise(ctx, srv, listener, here)
	})
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // told to stop while still starting
	}
	return err
}

// workerConfig sets up the local worker, whose agents must not read the server's key.
func (c *serveCommand) workerConfig(dataDir string, log *slog.Logger) worker.Config {
	config := c.Agents.config(dataDir, localWorkerDir, log)
	if file := c.Secrets.SecretKeyFile; file != "" {
		config.Hide = append(config.Hide, file)
	}
	return config
}

// supervise runs the parts until ctx ends or one fails. The local worker stops
// first, while there is still a server to release its sessions to.
func (c *serveCommand) supervise(ctx context.Context, srv *server.Server, listener net.Listener, here local) error {
	parts, ctx := errgroup.WithContext(ctx)
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() error {
		defer stopServing()
		if here.postgres != nil && !c.NoWorker && c.Admission.OIDC.Issuer == "" {
			if err := here.runWorker(ctx, c.workerConfig(here.dir, here.log)); err != nil {
				return err
			}
		}
		<-ctx.Done()
		c.Drain.linger(here.log)
		return nil
	})
	parts.Go(func() error {
		srv.Run(serving)
		return nil
	})
	parts.Go(func() error { return serveHTTP(serving, listener, unreadyAfter(ctx, srv.Echo), here.log) })
	if here.postgres != nil {
		parts.Go(func() error {
			here.postgres.KeepRunning(serving, here.log)
			return nil
		})
	}
	return parts.Wait()
}
