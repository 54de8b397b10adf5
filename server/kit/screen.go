package kit

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/route"
)

// screenedBody may be a file, since a secret can be anywhere in one.
var screenedBody = route.Body{
	Limit: api.MaxFile, Timeout: route.UploadTimeout,
	TooLarge: api.Refuse(http.StatusRequestEntityTooLarge, "A request or a file may have at most %d MiB. Send less.", api.MaxFile>>20),
}

// workerReports matches the calls in which a worker passes on an agent's words.
var workerReports = regexp.MustCompile(`/sessions/:id/(log|finish|permissions)$`)

// Screen masks a task's secrets in all that its session writes, and that its worker
// reports, before any route or tool reads it. A worker knows only the present values.
func (s *Service) Screen(c echo.Context) error {
	r := c.Request()
	who := route.Caller(r.Context())
	session, screened := who.ID, who.HasSecrets
	if who.Kind == auth.KindWorker {
		// Its rights may have been read before the first secret was lent. Only a later session can repeat an old value.
		session = c.Param("id")
		_, epoch := item.SplitSessionID(session)
		screened = (screened || epoch > 1) && workerReports.MatchString(c.Path())
	}
	if !screened || r.Method == http.MethodGet {
		return nil
	}
	mask, err := s.maskOf(r.Context(), who.WorkspaceID, session)
	if err != nil || mask == nil {
		return err
	}
	body, err := screenedBody.Read(c, route.Sender(c))
	if err != nil {
		return err
	}
	route.SetBody(r, []byte(mask.Hide(string(api.RewriteJSON(body, mask.Hide)))))

	query := r.URL.Query()
	for _, values := range append([][]string{c.ParamValues()}, slices.Collect(maps.Values(query))...) {
		for i, value := range values {
			values[i] = mask.Hide(value)
		}
	}
	r.URL.RawQuery = query.Encode()
	return nil
}

// maskOf covers what earlier sessions were given too, since a conversation and a checkout outlive them.
func (s *Service) maskOf(ctx context.Context, workspaceID, session string) (*api.Mask, error) {
	task, _ := item.SplitSessionID(session)
	rows, err := kitdb.New(s.Pool).SecretListLent(ctx, workspaceID, task)
	if err != nil {
		return nil, fmt.Errorf("read a task's secrets: %w", err)
	}
	secrets := make([]iter.Seq2[string, string], len(rows))
	for i, row := range rows {
		value, err := s.Vault.Open(place(workspaceID, row.Name), row.Sealed)
		if err != nil {
			return nil, err
		}
		secrets[i] = maps.All(map[string]string{row.Name: value})
	}
	return api.NewMask(secrets...), nil
}

// ForgetLent deletes the values that were kept for masking, of tasks that have had no session for a week.
func (s *Service) ForgetLent(ctx context.Context) error {
	return kitdb.New(s.Pool).SecretForgetLent(ctx)
}
