<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="line"><xsl:call-template name="total"/></xsl:template>
</xsl:stylesheet>
