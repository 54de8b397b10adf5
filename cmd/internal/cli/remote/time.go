package remote

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// parseTime has the server read a time as the page does, in this machine's zone.
func parseTime(ctx context.Context, client *api.Client, text string) (time.Time, error) {
	parsed, err := client.ParseTime(ctx, api.TimeQuery{Text: text, Zone: localZone()})
	return parsed.At, err
}

// localZone gives the name of this machine's zone, which Go only calls Local.
func localZone() string {
	const link = "/etc/localtime"
	zone := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if zone == "" || zone == link {
		zone, _ = os.Readlink(link)
	}
	if _, name, isPath := strings.Cut(zone, "zoneinfo/"); isPath {
		return name
	}
	return cmp.Or(zone, "UTC")
}

// clock writes a time in this machine's zone. No time gives no text.
func clock(at *time.Time) string {
	if at == nil || at.IsZero() {
		return ""
	}
	return at.Local().Format("2006-01-02 15:04")
}

const timeLayout = "Mon 2 Jan 2006 15:04 -07:00"
