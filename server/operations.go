package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// OperationsConfig is what the operator says about monitoring and retention.
type OperationsConfig struct{}

func (s *Server) addOperations() {
	pool := s.config.Pool
	s.Echo.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	s.Echo.GET("/readyz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), 2*time.Second)
		defer cancel()
		if err := pool.Ping(ctx); err != nil {
			return err
		}
		return c.String(http.StatusOK, "ok\n")
	})
}
